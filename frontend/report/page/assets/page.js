const report = JSON.parse(document.getElementById('data').textContent);

const cardMakers = {chart: chartCard, heatMap: heatMapCard, animation: animationCard,
                    table: tableCard, listing: listingCard};

function render() {
  Object.values(Chart.instances).forEach(chart => chart.destroy());
  Chart.defaults.color = theme('--quiet');
  Chart.defaults.font.family = 'system-ui, sans-serif';

  const page = {firings: report.firings, afterLayout: [], afterResize: [], zooms: []};
  const sectionOf = ({title, note: remark, blocks}) => element('section', {},
    title && element('h2', {}, title), note(remark),
    element('div', {className: 'blocks'},
            blocks.map(block => cardMakers[block.kind](block, page))));
  document.querySelector('main').replaceChildren(element('div', {},
    element('header', {}, element('h1', {}, report.title), element('p', {}, report.headline)),
    report.finding && card('finding', '', report.finding),
    report.problem && card('problem', '', element('strong', {}, 'Failed: '), report.problem),
    report.sections.filter(section => section.blocks.length).map(sectionOf)));
  page.afterLayout.forEach(step => step());
  window.onresize = () => page.afterResize.forEach(step => step());
}

document.title = `${report.title} · Saltus`;
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);
render();
