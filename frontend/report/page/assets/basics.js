/** Children that are strings become text, so nothing from a model is ever read as markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const card = (className, title, ...children) =>
  element('div', {className: `card ${className}`}, title && element('h3', {}, title), ...children);

const note = (...parts) => parts.some(Boolean) && element('p', {className: 'note'}, ...parts);

/** Numbers come as offsets from an origin. Null is a gap. */
const unpack = ({origin, offsets}) => offsets.map(one => (one === null ? null : origin + one));

/** To `digits` of `range`, however far the number is from zero. */
function numberText(number, digits, range = number) {
  if (number === null) return 'none';
  const more = Math.floor(Math.log10(Math.abs(number / range))) || 0;
  const rounded = Number(number.toPrecision(Math.min(digits + Math.max(more, 0), 15)));
  const [plain, powers] = [String(rounded), rounded.toExponential().replace('e+', 'e')];
  const size = Math.abs(rounded);
  return size && (size < 1e-4 || size >= 1e6) && powers.length < plain.length ? powers : plain;
}

/** The place of the last of some rising numbers that is at most `value`; or else 0. */
function placeOf(numbers, value) {
  let low = 0;
  for (let high = numbers.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** The least of 1, 2 or 5 times a power of ten that is at least this. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
}

const theme = name => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** An ink is a colour and a shape, so that neither is needed to tell two series apart. */
function inkOf(index) {
  const colours = theme('--inks').split(' ');
  const shapes = [['circle', '●'], ['rect', '■'], ['triangle', '▲'], ['rectRot', '◆'],
                  ['cross', '+'], ['crossRot', '×'], ['star', '✱']];
  const [shape, sign] = shapes[index % shapes.length];
  return {colour: colours[index % colours.length], shape, sign};
}

const drawShape = (pen, pointStyle, radius, x, y) =>
  Chart.helpers.drawPoint(pen, {pointStyle, radius, borderWidth: 1}, x, y);
