// Names the node or the area under the pointer. Lines are joined before this is sent, so
// every statement ends with a semicolon and comments have their own lines.
(host, views) => {
  const tip = host.appendChild(document.createElement('div'));
  tip.className = 'tnkit-hint';
  tip.style.cssText = 'position:absolute;display:none;z-index:9;pointer-events:none;white-space:pre;padding:4px 8px;' +
    'font-size:12px;line-height:1.4;color:#222;background:#fff;border-radius:4px;box-shadow:1px 2px 10px #0003';
  // A point is inside if a ray from it crosses the outlines an odd number of times.
  const inside = (rings, x, y) => rings.flatMap(ring => ring.slice(1).filter(([x1, y1], i) => {
    const [x0, y0] = ring[i];
    return y0 > y != y1 > y && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0);
  })).length % 2;
  host.onpointerleave = e => e.pointerType == 'touch' || (tip.style.display = 'none');
  host.onpointermove = host.onpointerdown = e => {
    const view = views.findLast(v => matchMedia(v.media || 'all').matches);
    const box = host.querySelector('img,svg').getBoundingClientRect(), scale = box.width / view.width;
    const x = e.clientX - box.left, y = e.clientY - box.top;
    // The pointer finds a node within so many pixels, and otherwise the area that it is in.
    let reach = 8, found = view.hints.find(hint => hint.rings && inside(hint.rings, x / scale, y / scale));
    for (const hint of view.hints.filter(hint => !hint.rings)) {
      const distance = Math.hypot(scale * hint.x - x, scale * hint.y - y);
      if (distance < reach) [reach, found] = [distance, hint];
    }
    tip.style.display = found ? 'block' : 'none';
    if (!found) return;
    tip.textContent = found.text;
    tip.style.left = Math.max(0, Math.min(x + 12, box.width - tip.offsetWidth)) + 'px';
    tip.style.top = Math.max(0, y - 8 - tip.offsetHeight) + 'px';
  };
}
