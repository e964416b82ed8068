function tableCard({rows: [heading, ...rows], isHeadline, leftOut}) {
  if (isHeadline && rows.length <= 12) {
    const figure = ([name, value, ...more]) => card('', name, element('strong', {}, value),
      more.map((cell, i) => note(heading[i + 2] && `${heading[i + 2]}: `,
                                 element('span', {}, cell))));
    return element('div', {className: 'figures'}, rows.map(figure));
  }
  const isLong = heading.map((_, column) => rows.some(row => row[column]?.length > 32));
  const cell = tag => (text, column) =>
    element(tag, {className: isLong[column] ? 'long' : 'short'}, text);
  const table = element('table', {},
    element('tr', {}, heading.map(cell('th'))),
    rows.map(row => element('tr', {}, row.map(cell('td')))));
  return card(heading.length > 4 ? 'wide' : '', '',
              element('div', {className: 'scroller', tabIndex: 0}, table),
              note(leftOut && `${leftOut} more rows are left out.`));
}

function listingCard({title, text}) {
  const parts = text.split(/((?:^|[ \t])#.*)/m)
    .map((part, i) => (i % 2 ? element('span', {}, part) : part));
  return card('wide', title,
              element('div', {className: 'scroller', tabIndex: 0}, element('pre', {}, parts)));
}

/** From pale to dark, so that it reads without its hues. */
const heatColour = share => `hsl(${190 + 35 * share} 70% ${94 - 72 * share}%)`;

function heatMapCard(map) {
  const [columns, rows, values] = [map.columns, map.rows, map.values].map(unpack);
  const known = values.filter(value => value !== null).sort((a, b) => a - b);
  const [low, high] = [known[0] ?? null, known.at(-1) ?? null];
  const isDense = columns.length > 16 || rows.length > 24;
  const text = value => numberText(value, 3, Math.min(Math.abs(value), high - low) || value);
  const cell = (row, column) => {
    const value = values[row * columns.length + column];
    const place = `${map.across} = ${columns[column]}, ${map.down} = ${rows[row]}`;
    const node = element('td', {title: `${place}: ${numberText(value, 7)}`},
                         value === null ? '×' : !isDense && text(value));
    const share = (value - low) / (high - low) || 0;
    if (value !== null) {
      Object.assign(node.style, {background: heatColour(share),
                                 color: share > 0.55 ? '#fff' : '#000'});
    }
    return node;
  };
  // A dense map names only every few rows and columns.
  const labels = (numbers, span) => {
    const every = isDense ? Math.ceil(numbers.length / 8) : 1;
    return numbers.map((number, i) => i % every === 0 &&
      element('th', {[span]: Math.min(every, numbers.length - i)}, numberText(number, 6)));
  };
  const table = element('table', {className: isDense ? 'heat dense' : 'heat'},
    element('tr', {}, element('th'), element('th', {colSpan: columns.length}, map.across)),
    element('tr', {}, element('th', {}, map.down), labels(columns, 'colSpan')),
    labels(rows, 'rowSpan').map((label, row) =>
      element('tr', {}, label, columns.map((_, column) => cell(row, column)))));
  const ramp = element('span', {className: 'ramp'});
  ramp.style.background = `linear-gradient(90deg, ${[0, 0.25, 0.5, 0.75, 1].map(heatColour)})`;
  return card(columns.length > 6 ? 'wide' : '', map.title,
              element('div', {className: 'scroller', tabIndex: 0}, table),
              note(text(low), ramp, text(high),
                   known.length < values.length && '; × has no value'));
}
