// Lays ECharts over the picture of a chart. Lines are joined before this is
// sent, so every statement ends with a semicolon and comments have their own lines.
async (host, {source, series, views}, unpack) => {
  const fetchLibrary = () => {
    if (!source) return unpack(document.getElementById('tnkit-echarts').text);
    const config = JSON.parse(document.getElementById('jupyter-config-data')?.text ?? '{}');
    if (!config[source.pageOption]) return fetch(source.public, {integrity: source.integrity});
    // JupyterHub accepts its login cookie only with this token, which goes to no other server.
    const token = /(?:^|; *)_xsrf=([^;]*)/.exec(document.cookie)?.[1];
    const headers = token ? {'X-XSRFToken': token} : {};
    return fetch(config.baseUrl + source.local, {integrity: source.integrity, headers});
  };
  // Running the library as a module keeps it from the page's globals and from RequireJS.
  const load = async () => {
    const exports = {};
    new Function('exports', 'module', await (await fetchLibrary()).text())(exports, {});
    return exports;
  };
  const echarts = await (window.tnkitECharts ??= load()).catch(() => delete window.tnkitECharts && null);
  if (!echarts) return;

  // go-echarts marks the source of a function with __f__ at both ends. Data and names stay text.
  const revive = option => JSON.parse(JSON.stringify(option), (key, v) => {
    const text = /^(\d+|name|value|text|subtext|source|target)$/;
    const code = typeof v == 'string' && !text.test(key) && /^__f__(.*)__f__$/s.exec(v);
    return code ? new Function('echarts', 'return ' + code[1])(echarts) : v;
  });

  // These settings concern the overlay and not the chart. The tools get a canvas of their own, above that of the data.
  const overlaid = ({option, cover}) => {
    option = revive({...option, series});
    Object.assign(option.grid, {borderColor: '#555', z: 1});
    Object.assign(option.tooltip, {confine: true, padding: [4, 8], textStyle: {fontSize: 12, color: '#222'}});
    option.yAxis.axisTick = {show: false};
    option.xAxis.nameTextStyle = option.yAxis.nameTextStyle = {color: '#222'};
    // ECharts takes the height of a line from a Chinese character, which a machine's fonts may lack.
    option.xAxis.axisLabel.lineHeight = option.yAxis.axisLabel.lineHeight = 13;
    const shape = {x: cover.X, y: cover.Y, width: cover.W, height: cover.H};
    const dataZoom = {filterMode: 'none', title: {zoom: 'Drag to zoom, or use Ctrl and the wheel', back: 'Zoom back'}};
    if (option.dataZoom.length == 1) dataZoom.yAxisIndex = false;
    return {
      ...option,
      textStyle: {fontFamily: 'Liberation Sans,Arial,Helvetica,sans-serif'},
      graphic: {type: 'rect', z: -10, silent: true, shape, style: {fill: '#fff'}},
      axisPointer: {zlevel: 1},
      toolbox: {zlevel: 1, top: 0, right: 2, itemSize: 11, itemGap: 6, feature: {dataZoom}},
    };
  };

  // An axis with groups names those in view, until every row in view has room for its own name.
  const nameGroups = (chart, view, option) => ['xAxis', 'yAxis'].forEach((name, i) => {
    if (!view.groups[i]) return;
    const [from, to] = chart.getModel().getComponent(name).axis.scale.getExtent();
    const shown = view.groups[i].filter(g => g.to > from && g.from < to);
    const middles = shown.map(g => (Math.max(g.from, from) + Math.min(g.to, to)) / 2);
    const rows = to - from < option.grid[i ? 'height' : 'width'] / 14;
    const group = v => shown.find(g => g.from <= v && v <= g.to)?.name ?? '';
    const axisLabel = rows ? {...option[name].axisLabel, customValues: null} :
      {customValues: middles, formatter: group, showMinLabel: true, showMaxLabel: true};
    const splitNumber = Math.max(1, Math.ceil(Math.min(to - from, 40)));
    chart.setOption({[name]: {axisLabel, splitNumber}}, {lazyUpdate: true});
  });

  let layer, chart, view, zoomed = false, selecting = false;
  // Until the reader zooms, the picture shows through and ECharts only answers the pointer.
  const reveal = () => {
    const zooms = chart.getOption().dataZoom, [data, tools] = layer.querySelectorAll('canvas');
    zoomed = zooms.some(z => z.start > 0 || z.end < 100);
    if (data) data.style.opacity = +(selecting || zoomed);
    if (tools) tools.style.opacity = +host.matches(':hover');
    // The mark of a slider follows the x axis by these.
    host.style.setProperty('--from', zooms[0].start / 100);
    host.style.setProperty('--span', (zooms[0].end - zooms[0].start) / 100);
  };
  const mount = () => {
    chart?.dispose();
    layer?.remove();
    layer = host.appendChild(document.createElement('div'));
    layer.style.cssText = 'position:absolute;left:0;transform-origin:0 0';
    const size = {width: view.box.W, height: view.box.H, devicePixelRatio: Math.max(2, devicePixelRatio)};
    chart = echarts.init(layer, null, size);
    if (!series) return chart.setOption(revive(view.option));
    const option = overlaid(view);
    chart.setOption(option);
    chart.on('globalcursortaken', e => {
      selecting = e.dataZoomSelectActive;
      reveal();
    });
    chart.on('datazoom', () => {
      nameGroups(chart, view, option);
      reveal();
    });
    nameGroups(chart, view, option);
    chart.getZr().flush();
    reveal();
  };

  const resized = new ResizeObserver(() => {
    try {
      const wanted = views.findLast(v => matchMedia(v.media || 'all').matches);
      if (view != wanted) {
        view = wanted;
        mount();
      }
      const scale = host.clientWidth / view.width;
      layer.style.top = scale * view.box.Y + 'px';
      layer.style.transform = 'scale(' + scale + ')';
    } catch (error) {
      resized.disconnect();
      layer?.remove();
      console.error(error);
    }
  });
  resized.observe(host);
  if (!series) return;
  host.onmouseenter = host.onmouseleave = () => chart && reveal();
  host.ondblclick = () => chart?.dispatchAction({type: 'dataZoom', start: 0, end: 100});
  // The wheel scrolls the page unless Ctrl is held, and so does one finger unless the chart is zoomed.
  host.addEventListener('wheel', e => e.ctrlKey || e.stopPropagation(), true);
  host.addEventListener('touchmove', e => e.touches.length > 1 || zoomed || selecting || e.stopPropagation(), true);
}
