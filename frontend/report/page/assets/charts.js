/** How often a curve travels its whole range. One that swings a lot needs a fine pen. */
function swingsOf(values) {
  const known = values.filter(value => value !== null);
  const range = known.reduce((a, b) => Math.max(a, b), -Infinity) -
                known.reduce((a, b) => Math.min(a, b), Infinity);
  const steps = known.map((value, i) => Math.abs(value - (known[i - 1] ?? value)));
  return steps.reduce((a, b) => a + b, 0) / range;
}

function datasetsOf(series) {
  const columns = series.columns.map(unpack);
  const {colour, shape} = inkOf(series.ink);
  // Chart.js averages the points within each pixel of a line that has no dashes, which roughens it.
  const oneLongDash = series.isEnvelope ? [] : [1e9];
  const pairs = (xs, ys) => xs.map((x, i) => ({x, y: ys[i]}));
  const line = (xs, ys, more) => ({
    label: series.name, data: pairs(xs, ys), borderColor: colour, backgroundColor: theme('--card'),
    borderWidth: swingsOf(ys) > 60 ? 1 : 2, borderJoinStyle: 'round', pointRadius: 0,
    borderDash: oneLongDash, pointStyle: shape, yAxisID: 'y', hasBadges: true, series, ...more,
  });
  const dots = pointRadius => ({
    showLine: false, pointRadius, backgroundColor: colour, borderWidth: 1, hasBadges: false,
  });
  const band = (xs, low, high) => {
    const edge = {borderWidth: 0, hasBadges: false, isAside: true, order: 2};
    return [line(xs, low, {...edge, label: `${series.name}, low`}),
            line(xs, high, {...edge, label: `${series.name}, high`, fill: '-1',
                            backgroundColor: `${colour}2e`})];
  };
  const [first, second, third, fourth] = columns;
  switch (series.style) {
    case 'line': return [line(first, second)];
    case 'rule':
      return [line(first, second, {borderWidth: 1.5, borderDash: [6, 4], hasBadges: false,
                                   pointStyle: 'line', rotation: first[0] === first[1] ? 90 : 0})];
    case 'points': return [line(first, second, dots(first.length > 500 ? 1 : 2.5))];
    case 'path': return [line(second, third, series.isEnvelope ? dots(1.2) : {borderWidth: 1.5})];
    case 'opening':
      return [line(second, third, {borderWidth: 0.8, hasBadges: false, isAside: true})];
    case 'band': return [line(first, second, {borderWidth: 2.5}), ...band(first, third, fourth)];
    case 'faint':
      return [line(first, second, {label: `${series.name}, first replication`, borderWidth: 0.8,
                                   borderColor: `${colour}b0`, hasBadges: false, isAside: true,
                                   order: 1})];
    case 'estimates':
      return [line(first, second, first.length > 40 ? {} :
                   {...dots(4), showLine: true, borderWidth: 2}),
              ...(fourth ? band(first, third, fourth) : [])];
    case 'bars':
      return [{type: 'bar', label: series.name, backgroundColor: `${colour}cc`, barPercentage: 0.94,
               categoryPercentage: 1,
               data: first.map((left, i) => ({x: (left + second[i]) / 2, y: third[i],
                                              ends: [left, second[i]]}))}];
  }
}

/** Each label's firings, as ticks in a lane of its own. */
const lanesOf = firings => firings.map(({name, columns}, lane) => ({
  label: name, data: unpack(columns[0]).map(x => ({x, y: lane})), yAxisID: 'lanes', showLine: false,
  pointStyle: 'line', rotation: 90, pointRadius: 6, pointHoverRadius: 8, isAside: true,
  borderColor: theme('--quiet'), borderWidth: columns[0].offsets.length > 200 ? 0.5 : 1.5,
}));

/** While few firings are in view, runs a rule up from each through the curves. */
const eventRules = {
  id: 'eventRules',
  beforeDatasetsDraw({ctx, data, scales: {x, y}}) {
    const shown = data.datasets.filter(set => set.yAxisID === 'lanes')
      .flatMap(set => set.data).filter(point => point.x >= x.min && point.x <= x.max);
    if (shown.length > 60) return;
    ctx.save();
    ctx.strokeStyle = `${theme('--quiet')}70`;
    ctx.setLineDash([2, 3]);
    ctx.beginPath();
    for (const point of shown) {
      ctx.moveTo(x.getPixelForValue(point.x), y.top);
      ctx.lineTo(x.getPixelForValue(point.x), y.bottom);
    }
    ctx.stroke();
    ctx.restore();
  },
};

/** Where lines share a chart, sets the shape from the legend on each at a few places. */
const badges = {
  id: 'badges',
  afterDatasetsDraw(chart) {
    const {ctx, chartArea: area, data: {datasets}} = chart;
    const lines = datasets.filter(set => set.hasBadges);
    if (lines.length < 2) return;
    const count = Math.ceil(area.width / 180);
    ctx.save();
    lines.forEach((set, turn) => {
      const index = datasets.indexOf(set);
      const points = chart.getDatasetMeta(index).data;
      if (!chart.isDatasetVisible(index) || points.length < 2) return;
      const across = points.map(point => point.x);
      Object.assign(ctx, {strokeStyle: set.borderColor, fillStyle: theme('--card'),
                          lineWidth: 1.5});
      for (let k = 0; k < count; ++k) {
        const share = (k + (turn + 0.5) / lines.length) / count;
        let {x, y, skip} = points[Math.floor(share * points.length)];
        if (set.series.style !== 'path') {
          x = area.left + share * area.width;
          const [from, to] = points.slice(placeOf(across, x));
          skip = !to || x < from.x || from.skip || to.skip;
          if (!skip) y = from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x);
        }
        if (!skip) drawShape(ctx, set.pointStyle, 4, x, y);
      }
    });
    ctx.restore();
  },
};

const pointLabels = {
  id: 'pointLabels',
  afterDatasetDraw({ctx, data, width}, {index, meta}) {
    ctx.save();
    Object.assign(ctx, {fillStyle: theme('--text'), font: '12px system-ui, sans-serif'});
    data.datasets[index].series?.labels.forEach((label, i) => {
      const {x, y} = meta.data[i];
      ctx.fillText(label, Math.min(x + 7, width - ctx.measureText(label).width), y - 7);
    });
    ctx.restore();
  },
};

function pluginOptionsOf(block) {
  const text = (value, scale) =>
    numberText(value, 7, Math.min(Math.abs(value), scale.max - scale.min));
  return {
    legend: {
      display: new Set(block.series.map(series => series.name)).size > 1,
      align: 'end',
      labels: {usePointStyle: true, boxHeight: 7, color: theme('--text'),
               filter: (item, data) => !data.datasets[item.datasetIndex].isAside,
               sort: (a, b, {datasets}) =>
                 datasets[a.datasetIndex].series.ink - datasets[b.datasetIndex].series.ink},
      onClick(_, {text: name, hidden}, {chart}) {
        chart.data.datasets.forEach((set, index) => {
          if (set.series?.name === name) chart.setDatasetVisibility(index, hidden);
        });
        chart.update();
      },
    },
    tooltip: {
      displayColors: false,
      callbacks: {
        title: ([{raw, chart}]) => `${block.x.name}: ` +
          (raw.ends ?? [raw.x]).map(x => text(x, chart.scales.x)).join(' to '),
        label: ({raw, dataset, chart}) => (dataset.yAxisID === 'lanes' ? dataset.label :
          `${dataset.label}: ${block.y.levels[raw.y] ?? text(raw.y, chart.scales.y)}`),
      },
    },
  };
}

function chartCard(block, page) {
  const firings = block.isOverTime ? page.firings : [];
  const height = block.isOverTime ? 280 : 300;
  const canvas = element('canvas', {role: 'img', ariaLabel: `A chart of ${block.title}`});
  const frame = element('div', {className: 'plot'}, canvas);
  frame.style.height = `${height + lanesHeight(firings)}px`;
  page.afterLayout.push(() => {
    const chart = new Chart(canvas, {
      type: 'line',
      data: {datasets: [...block.series.flatMap(datasetsOf), ...lanesOf(firings)]},
      options: {animation: false, maintainAspectRatio: false,
                interaction: {mode: 'nearest', axis: 'xy', intersect: false},
                scales: scalesOf(block, firings, height), plugins: pluginOptionsOf(block)},
      plugins: [eventRules, badges, pointLabels],
    });
    if (block.isOverTime) allowZoom(chart, frame, page);
  });
  const thinned = block.series.some(series => series.isEnvelope) && (block.isOverTime ?
    'There are more swings than can be drawn, so each short stretch shows its highest and lowest.' :
    'There are more turns than can be drawn. Dots lie on the whole path; a line is its beginning.');
  return card(block.isOverTime ? 'wide' : 'chart', block.title, frame, note(block.note, thinned));
}
