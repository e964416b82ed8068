const lanesHeight = firings => firings.length && 20 * (firings.length + 0.6);

const plainScale = name => ({
  type: 'linear', bounds: 'data', title: {display: name !== '', text: name},
  grid: {color: theme('--rule'), drawTicks: false},
  ticks: {padding: 6, maxRotation: 0, autoSkipPadding: 12},
});

/** It fits the data, with a share of their range to spare at each end. */
function linearScale(name, {spare = 0.04, leastStep = 0}) {
  const scale = plainScale(name);
  scale.afterDataLimits = axis => {
    const room = spare * (axis.max - axis.min);
    Object.assign(axis, {min: axis.min - room, max: axis.max + room});
  };
  scale.afterBuildTicks = axis => {
    const most = axis.isHorizontal() ? Math.min(axis.chart.width / 55, 12) : 7;
    const step = roundStep(Math.max((axis.max - axis.min) / most, leastStep));
    const first = Math.ceil(axis.min / step - 1e-9);
    const length = Math.min(Math.floor(axis.max / step + 1e-9) - first + 1, 20);
    axis.ticks = Array.from({length}, (_, k) => ({value: (first + k) * step}));
  };
  scale.ticks.callback = function (value) { return numberText(value, 4, this.max - this.min); };
  return scale;
}

function logScale(name) {
  const scale = {...plainScale(name), type: 'logarithmic'};
  scale.afterDataLimits = axis => {
    axis.min = 10 ** Math.floor(Math.log10(axis.min) - 0.02);
    axis.max = 10 ** Math.ceil(Math.log10(axis.max) + 0.02);
  };
  scale.afterBuildTicks = axis => {
    const [low, high] = [axis.min, axis.max].map(end => Math.round(Math.log10(end)));
    axis.ticks = Array.from({length: high - low + 1}, (_, k) => ({value: 10 ** (low + k)}));
  };
  scale.ticks.callback = value => numberText(value, 1);
  return scale;
}

function levelScale(name, levels) {
  const scale = {...plainScale(name), min: -0.25, max: levels.length - 0.75};
  scale.afterBuildTicks = axis => { axis.ticks = levels.map((_, value) => ({value})); };
  scale.ticks.callback = value =>
    (levels[value].length > 12 ? `${levels[value].slice(0, 11)}…` : levels[value]);
  return scale;
}

function scaleOf({name, isLog, levels}, linearOptions = {}) {
  if (isLog) return logScale(name);
  return levels.length ? levelScale(name, levels) : linearScale(name, linearOptions);
}

function histogramScales(block) {
  const [lefts, rights] = block.series[0].columns.map(unpack);
  const x = scaleOf(block.x, {spare: 0, leastStep: rights[0] - lefts[0] || 0});
  Object.assign(x, {offset: false, min: lefts[0], max: rights.at(-1), grid: {display: false}});
  return {x, y: scaleOf(block.y, {spare: 0, leastStep: 1})};
}

function scalesOf(block, firings, height) {
  if (block.series[0].style === 'bars') return histogramScales(block);
  if (!block.isOverTime) return {x: scaleOf(block.x), y: scaleOf(block.y)};
  const [x, y] = [scaleOf(block.x, {spare: 0}), scaleOf(block.y)];
  // Charts over time line up, one above the other.
  y.afterFit = axis => { axis.width = Math.max(axis.width, Math.min(85, innerWidth / 10)); };
  if (!firings.length) return {x, y};
  const lanes = levelScale('', firings.map(label => label.name));
  Object.assign(lanes, {min: -1, max: firings.length - 0.4, reverse: true, position: 'left',
                        stack: 'time', stackWeight: lanesHeight(firings), grid: {display: false}});
  lanes.ticks.autoSkip = false;
  return {x, lanes, y: {...y, stack: 'time', stackWeight: height - 60}};
}
