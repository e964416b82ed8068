/** Dragging across a chart over time narrows all such charts to that stretch. */
function allowZoom(chart, frame, page) {
  const selection = element('div', {className: 'selection', hidden: true});
  const reset = element('button', {hidden: true, onclick: () => zoomAll()}, 'Show all');
  const zoomAll = (min, max) => page.zooms.forEach(zoom => zoom(min, max));
  frame.append(selection, reset);
  page.zooms.push((min, max) => {
    Object.assign(chart.options.scales.x, {min, max});
    chart.update();
    reset.hidden = min === undefined;
  });

  let start = null;
  const ends = event => [start, event.offsetX].sort((a, b) => a - b)
    .map(x => Math.min(Math.max(x, chart.chartArea.left), chart.chartArea.right));
  Object.assign(chart.canvas, {
    onmousedown: event => { start = event.button === 0 ? event.offsetX : null; },
    onmousemove(event) {
      selection.hidden = start === null;
      const [left, right] = ends(event);
      Object.assign(selection.style, {left: `${left}px`, width: `${right - left}px`});
    },
    onmouseup(event) {
      if (start === null) return;
      const [left, right] = ends(event);
      start = null;
      selection.hidden = true;
      if (right - left > 8) zoomAll(...[left, right].map(x => chart.scales.x.getValueForPixel(x)));
    },
    onmouseleave: event => chart.canvas.onmouseup(event),
  });
}
