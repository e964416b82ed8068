// Runs after a report's own scripts, uses the page as a reader would, and logs what it saw.
{
  const all = selector => [...document.querySelectorAll(selector)];

  // How many pixels have a strong colour: those of curves and balls, and not of axes or text.
  const inked = canvas => {
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) {
      count += data[i + 3] > 200 && Math.abs(data[i] - data[i + 2]) > 80;
    }
    return count;
  };

  const seen = {
    title: document.title,
    text: document.querySelector('main').textContent,
    strayElements: all('main img, main script, main b').length,
    background: getComputedStyle(document.body).backgroundColor,
    overflows: document.documentElement.scrollWidth > innerWidth,
    charts: all('.plot canvas').map(inked),
    stages: all('.stages canvas').map(inked),
    heatCells: all('.heat td').length,
  };

  const slider = document.querySelector('.controls input');
  if (slider) {
    const pictures = () => all('.stages canvas').map(canvas => canvas.toDataURL());
    const before = pictures();
    slider.value = 300;
    slider.dispatchEvent(new Event('input'));
    seen.moved = pictures().map((picture, i) => picture !== before[i]);

    // Frames are stepped by hand, 100 ms apart.
    let pending = null;
    window.requestAnimationFrame = callback => { pending = callback; return 1; };
    window.cancelAnimationFrame = () => { pending = null; };
    document.querySelector('.controls select').value = 2;
    document.querySelector('.controls button').click();
    for (const now of [0, 100, 200]) pending(now);
    document.querySelector('.controls button').click();
    seen.clock = document.querySelector('.controls output').value;
    seen.isPaused = pending === null;

    const [side] = report.sections.flatMap(({blocks}) => blocks).find(({sides}) => sides).sides;
    seen.places = Array.from({length: 100}, (_, k) => actorsOf(side)[0].at(side.to * k / 100));
  }

  seen.tips = Object.values(Chart.instances).flatMap(({data, tooltip}) =>
    data.datasets.map((_, datasetIndex) => {
      tooltip.setActiveElements([{datasetIndex, index: 0}], {x: 0, y: 0});
      return `${tooltip.title}; ${tooltip.body[0].lines}`;
    }));

  const chart = Object.values(Chart.instances).find(one => one.canvas.onmousedown);
  if (chart) {
    const drag = (type, value) => chart.canvas.dispatchEvent(new MouseEvent(type, {
      clientX: chart.canvas.getBoundingClientRect().left +
               chart.scales.x.getPixelForValue(value)}));
    drag('mousedown', 1);
    drag('mouseup', 2);
    seen.zoomed = [chart.scales.x.min, chart.scales.x.max];
  }
  console.log(`PROBE ${JSON.stringify(seen)} END`);
}
