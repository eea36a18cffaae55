// Plays a reel in place of its picture. Lines are joined before this is sent,
// so every statement ends with a semicolon and comments have their own lines.
(host, {views, frames, start, note}) => {
  let lines, stage;
  const picture = host.querySelector('img');
  if (!picture) return;

  const along = (p, d, k) => [p[0] + k * d[0], p[1] + k * d[1]];
  const minus = (p, q) => along(p, q, -1);
  const towards = (p, q, by) => along(p, minus(q, p), by / Math.max(Math.hypot(...minus(q, p)), 1e-9));
  // The line and the arrowhead of a link, as Scene.trace has them.
  const trace = ({bend, head}, a, b) => {
    if (a == b) {
      const r = Math.max(3, 0.65 * a[2]), c = towards(a, stage.centre, -a[2] - 0.6 * r);
      return [`M${c[0] - r},${c[1]}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`];
    }
    const d = minus(b, a), aside = Math.min(bend, stage.mostBend / Math.hypot(...d));
    const control = along(along(a, d, 0.5), [d[1], -d[0]], aside);
    const tip = towards(b, control, b[2] + 1);
    head = Math.max(0, Math.min(head, (Math.hypot(...d) - a[2] - b[2]) / 2));
    const end = towards(tip, control, head), back = minus(end, tip), side = [back[1], -back[0]];
    const arrow = `M${tip}L${along(end, side, stage.barb)} ${along(end, side, -stage.barb)}z`;
    return [`M${towards(a, control, a[2])}Q${control} ${end}`, head && arrow];
  };
  const staged = ({links = []}) => {
    let svg = lines[0];
    const idle = new Set(stage.veil ? stage.spots : []);
    for (let i = 0; i < links.length; i += 3) {
      const look = stage.looks[links[i]], a = stage.spots[links[i + 1]], b = stage.spots[links[i + 2]];
      const [line, arrow] = trace(look, a, b);
      svg += `<path class="link" d="${line}" fill="none"${look.line}/>`;
      if (arrow) svg += `<path d="${arrow}"${look.arrow}/>`;
      idle.delete(a);
      idle.delete(b);
    }
    const veil = [...idle].map(s => `M${s[0]},${s[1]}h0`).join('');
    return svg + lines[1] + `<path d="${veil}"${stage.veil}/>` + lines[2];
  };

  const add = (parent, tag, style, properties) => {
    const element = Object.assign(parent.appendChild(document.createElement(tag)), properties);
    element.style.cssText = style;
    return element;
  };
  const screen = add(host, 'div', 'line-height:0');
  const bar = add(host, 'div', 'display:flex;align-items:center;gap:8px;margin:4px 8px');
  bar.className = 'tnkit-controls';
  const button = add(bar, 'button', 'width:4.5em', {type: 'button', textContent: 'Play'});
  const range = {type: 'range', ariaLabel: 'Time', max: frames.length - 1, value: start};
  const slider = add(bar, 'input', 'flex:1;min-width:0', range);
  // The notebook would take their keys for itself. It keeps those with Ctrl, such as the one that saves.
  addEventListener('keydown', e => {
    if (bar.contains(e.target)) e.target.toggleAttribute('data-lm-suppress-shortcuts', !e.ctrlKey && !e.metaKey);
  }, true);
  const longest = Math.max(...frames.map(f => f.label.length));
  const label = add(bar, 'output', `min-width:${longest}ch;white-space:nowrap;text-align:right`);
  add(host, 'div', 'font-size:0.85em;margin:0 8px', {textContent: note});
  const applies = media => matchMedia(media || 'all').matches;
  // Each linked chart has a line for each of its pictures, of which the last that applies is shown.
  const mark = () => {
    for (const chart of host.closest('.tnkit-linked')?.querySelectorAll('.tnkit-chart') ?? []) {
      const cursors = [...chart.querySelectorAll('.tnkit-cursor')];
      const shown = cursors.findLast(c => applies(c.dataset.media));
      for (const cursor of cursors) cursor.style.display = cursor == shown ? 'block' : 'none';
      shown?.style.setProperty('--at', (shown.shares ??= JSON.parse(shown.dataset.shares))[slider.value]);
    }
  };
  const show = () => {
    const view = views.findLast(v => applies(v.media));
    ({lines, stage} = view);
    host.style.width = view.width + 'px';
    const frame = frames[slider.value];
    screen.innerHTML = stage ? staged(frame) : frame.lines.map(i => lines[i]).join('');
    const svg = screen.firstChild;
    svg.style.cssText = 'max-width:100%;height:auto';
    // A title would be a tooltip over the whole picture.
    svg.querySelector('title').remove();
    svg.ariaLabel = picture.alt;
    if (stage) svg.lastElementChild.textContent = frame.label + (frame.note ? '. ' + frame.note : '');
    label.textContent = slider.ariaValueText = frame.label;
    mark();
  };

  let timer;
  const pause = () => {
    timer = clearInterval(timer);
    button.textContent = 'Play';
  };
  button.onclick = () => {
    if (timer) return pause();
    button.textContent = 'Pause';
    timer = setInterval(() => {
      slider.value = (+slider.value + 1) % frames.length;
      show();
      if (slider.value == slider.max || !host.isConnected) pause();
    }, Math.min(600, Math.max(80, 12000 / frames.length)));
  };
  slider.oninput = () => {
    pause();
    show();
  };
  show();
  for (const view of views) matchMedia(view.media || 'all').addEventListener('change', show);
  addEventListener('DOMContentLoaded', mark);
  (picture.closest('picture') ?? picture).remove();
  host.querySelector('.tnkit-still')?.remove();
}
