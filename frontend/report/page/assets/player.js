/** The sides of an animation, under one set of controls. */
function animationCard({sides}, page) {
  const casts = sides.map(actorsOf);
  const view = viewOf(casts[0], sides[0].film);
  const movers = casts.flat().filter(({kind}) => kind === 'ball' || kind === 'point');
  const families = [...new Set(movers.map(actor => actor.family))];
  const inks = new Map(families.map((family, i) => [family, inkOf(i)]));
  const stages = sides.map((side, i) => new Stage(side, casts[i], view, inks));

  const from = sides[0].from;
  const span = Math.max(...sides.map(side => side.to)) - from;
  // A run of a few units of time plays as if they were seconds.
  const seconds = span >= 1 && span <= 60 ? span : 20;
  const button = element('button', {}, 'Play');
  const slider = element('input',
                         {type: 'range', max: 1000, step: 'any', value: 0, ariaLabel: 'Time'});
  const clock = element('output');
  const speed = element('select', {ariaLabel: 'Speed'}, [64, 16, 4, 2, 1, 0.5, 0.25].map(slower =>
    new Option(slower > 1 ? `1/${slower}×` : `${1 / slower}×`, 1 / slower, false, slower === 1)));

  const show = () => {
    const time = from + span * slider.value / slider.max;
    clock.value = `t = ${numberText(time, 4, span)}`;
    for (const stage of stages) stage.draw(time);
  };
  let request = null;
  const pause = () => {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = 'Play';
  };
  const play = (now, before = now) => {
    slider.valueAsNumber += (now - before) / 1000 / seconds * speed.value * slider.max;
    show();
    if (slider.value === slider.max) return pause();
    request = requestAnimationFrame(later => play(later, now));
  };
  button.onclick = () => {
    if (request !== null) return pause();
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = 'Pause';
    request = requestAnimationFrame(play);
  };
  slider.oninput = show;
  const fit = () => {
    for (const stage of stages) stage.resize();
    show();
  };
  page.afterLayout.push(fit);
  page.afterResize.push(fit);

  const key = family => {
    const sign = element('span', {}, `${inks.get(family).sign} `);
    sign.style.color = inks.get(family).colour;
    return element('span', {className: 'key'}, sign, family);
  };
  const films = sides.map(side => side.film).filter(Boolean);
  return card('wide', '',
    element('div', {className: 'stages'}, stages.map(({side, canvas}) =>
      element('div', {}, side.name && element('h3', {}, side.name), canvas))),
    element('div', {className: 'controls'}, button, slider, clock, speed),
    note(families.slice(0, 12).map(key),
         films.some(film => !film.isSmooth) &&
           'There are too many collisions to keep, so these are stills. ',
         sides.some(side => side.isCut) &&
           'There is too much motion to keep, so this is its beginning. ',
         films[0]?.leftOut && `${films[0].leftOut} more balls are not shown.`));
}
