// Lays ECharts over the picture of a chart. Lines are joined before this is
// sent, so every statement ends with a semicolon and comments have their own lines.
async (host, source, chart) => {
  // Running the library as a module keeps it from the page's globals and from RequireJS.
  const run = code => {
    const exports = {};
    new Function('exports', 'module', code)(exports, {});
    return exports;
  };
  const get = async url => {
    const response = await fetch(url, {integrity: source.integrity});
    return run(await response.text());
  };
  const load = async () => {
    if (!source) {
      const packed = Uint8Array.from(atob(document.getElementById('tnkit-echarts').text), c => c.charCodeAt(0));
      return run(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'))).text());
    }
    const config = JSON.parse(document.getElementById('jupyter-config-data')?.text ?? '{}');
    return get(config[source.ours] ? config.baseUrl + source.local : source.public);
  };
  const echarts = await (window.tnkitECharts ??= load()).catch(() => delete window.tnkitECharts && null);
  if (!echarts) return;

  const format = (axis, v, digits = 6) => {
    if (v == null) return '–';
    if (axis.names) return axis.names[v] ?? '';
    if (axis.type == 'time') return new Date(v).toISOString().replace('T', ' ').replace(/( 00:00)?(:00)?(\.000)?Z/, '');
    if (axis.log && v == axis.floor) return '≤ 0';
    if (axis.log) v = 10 ** v;
    const n = +(axis.percent ? 100 * v : v).toPrecision(axis.log || Math.abs(v) < 1e3 ? digits : 12);
    return (n && (Math.abs(n) < 1e-3 || Math.abs(n) >= 1e7) ? n.toExponential() : n) + (axis.percent ? '%' : '');
  };

  // A point of ours is [x, y, base, colour, note], and a cell [x, y, level, text].
  // The picture keeps the title, the legend and the colour bar.
  const ours = option => {
    const x = option.xAxis, y = option.yAxis;
    for (const axis of [x, y]) {
      axis.axisLabel = {color: '#222', fontSize: 11, margin: 5, hideOverlap: true, showMinLabel: false, showMaxLabel: false, ...axis.axisLabel};
      axis.axisLabel.formatter = axis.type == 'time' ? {day: '{d} {MMM}'} : v => String(format(axis, v, axis.log ? 2 : 8)).split('\t')[0];
    }
    for (const s of option.series) {
      if (s.lane) s.renderItem = (_, api) => {
        const top = api.coord([api.value(0), api.value(1)]), base = api.coord([0, api.value(2)])[1];
        const room = Math.max(x.log ? 6 : api.size([s.pitch, 0])[0], 1.5);
        return {type: 'rect', shape: {x: top[0] + room * s.lane[0], y: top[1], width: room * s.lane[1] + (room < 3 ? 0.6 : 0), height: base - top[1]}, style: {fill: s.color}};
      };
      if (s.outlines) s.renderItem = (item, api) => item.dataIndexInside ? null : {
        type: 'group', silent: true,
        children: s.outlines.map(ring => ({type: 'polygon', shape: {points: ring.map(p => api.coord(p))}, style: {fill: s.color, opacity: 0.25}})),
      };
      if (s.ground) {
        option.grid.backgroundColor = s.ground;
        x.splitLine = y.splitLine = {show: false};
        s.renderItem = (_, api) => {
          const [left, top] = api.coord([api.value(0), api.value(1)]), [width, height] = api.size([1, 1]);
          return {type: 'rect', shape: {x: left - width / 2, y: top - height / 2, width, height}, style: {fill: s.colors[api.value(2)]}};
        };
      }
      if (s.type == 'scatter') s.itemStyle.color ??= p => p.value[3] || s.color;
    }
    Object.assign(option.tooltip, {confine: true, padding: [4, 8], textStyle: {fontSize: 12, color: '#222'}});
    // Text nodes keep the user's names from being read as HTML.
    option.tooltip.formatter = items => {
      const tip = document.createElement('div');
      items = [items].flat();
      const lines = [(x.name ? x.name + ': ' : '') + format(x, items[0].value[0])];
      for (const {seriesIndex, value: v} of items) {
        const s = option.series[seriesIndex];
        if (s.ground) {
          lines.splice(0, 1, (y.name || 'Row') + ': ' + format(y, v[1]), (x.name || 'Column') + ': ' + format(x, v[0]), s.name + ': ' + v[3]);
          continue;
        }
        const text = s.outlines ? format(y, v[2]) + ' to ' + format(y, v[1]) : format(y, s.lane && !y.log ? +(v[1] - v[2]).toPrecision(7) : v[1]);
        if (s.type == 'scatter') lines.unshift(s.name);
        lines.push((s.type != 'scatter' && s.name || y.name || 'y') + ': ' + text, v[4]);
      }
      tip.style.whiteSpace = 'pre';
      tip.textContent = lines.filter(Boolean).join('\n').replaceAll('\t', ' ');
      return tip;
    };
    return option;
  };

  // go-echarts marks the source of a function with __f__ at both ends. Data and names stay text.
  const theirs = option => JSON.parse(JSON.stringify(option), function (key, v) {
    const code = typeof v == 'string' && !/^(\d+|name|value|text|subtext|source|target)$/.test(key) && /^__f__(.*)__f__$/s.exec(v);
    return code ? new Function('echarts', 'return ' + code[1])(echarts) : v;
  });

  host.style.position = 'relative';
  const layer = host.appendChild(document.createElement('div'));
  layer.style.cssText = 'position:absolute;left:0;top:0;transform-origin:0 0';
  try {
    const view = echarts.init(layer, null, {width: chart.width, height: chart.height, devicePixelRatio: Math.max(2, devicePixelRatio)});
    view.setOption(chart.user ? theirs(chart.option) : ours(structuredClone(chart.option)));
    layer.style.top = 100 * chart.top + '%';
    new ResizeObserver(() => layer.style.transform = 'scale(' + host.clientWidth / chart.width + ')').observe(host);
    if (chart.user) return;
    // The wheel scrolls the page unless Ctrl is held.
    host.addEventListener('wheel', e => e.ctrlKey || e.stopPropagation(), true);
    host.ondblclick = () => view.dispatchAction({type: 'dataZoom', start: 0, end: 100});
    // Until the reader zooms, the picture shows through and ECharts only answers the pointer.
    let selecting = false;
    const reveal = () => {
      const [data, tools] = layer.querySelectorAll('canvas');
      data.style.opacity = +(selecting || view.getOption().dataZoom.some(z => z.start > 0 || z.end < 100));
      tools.style.opacity = +host.matches(':hover');
    };
    view.on('globalcursortaken', e => {
      selecting = e.dataZoomSelectActive;
      reveal();
    });
    view.on('datazoom', host.onmouseenter = host.onmouseleave = reveal);
    view.getZr().flush();
    reveal();
  } catch (error) {
    layer.remove();
    console.error(error);
  }
}
