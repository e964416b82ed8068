// Reads what moves in a run into actors. Each has `at(time)`: a position, or null while absent.

function pointActor({name, columns}) {
  const [times, xs, ys] = columns.map(unpack);
  const places = xs.map((x, i) => (x === null || ys[i] === null ? null : [x, ys[i]]));
  const at = time => {
    const i = placeOf(times, time);
    if (!places[i] || !places[i + 1]) return places[i];
    const share = (time - times[i]) / (times[i + 1] - times[i]) || 0;
    return places[i].map((from, axis) => from + Math.max(share, 0) * (places[i + 1][axis] - from));
  };
  return {kind: 'point', family: name, radius: 0, places, at};
}

/** See film_json.cpp for the keys. */
function bodyActor([kind, family, radius, direction, keys], film) {
  const {size, origin, unit, isSmooth, isPeriodic} = film;
  const [times, places, bends] = [[], [], []];
  for (let next = 0, ticks = 0; next < keys.length; ) {
    times.push(film.start + (ticks += keys[next++]) * film.tick);
    const isAbsent = keys[next] === null;
    if (isAbsent) ++next;
    places.push(isAbsent ? null : origin.map(start => start + keys[next++] * unit));
    bends.push(isSmooth && !isAbsent && origin.map(() => keys[next++] * unit));
  }
  const wrap = (value, axis) => value - size[axis] * Math.floor(value / size[axis]);
  const at = time => {
    const i = placeOf(times, time + film.tick);
    if (!isSmooth || !places[i]) return places[i];
    const to = i + 1 < times.length ? places[i + 1] : places[i];
    const share = Math.max((time - times[i]) / (times[i + 1] - times[i]), 0) || 0;
    const place = to && places[i].map(
      (from, axis) => from + share * (to[axis] - from + bends[i][axis] * (1 - share)));
    return place && isPeriodic && kind === 'ball' ? place.map(wrap) : place;
  };
  return {kind, family, radius, direction, places: isPeriodic ? [] : places, at};
}

const actorsOf = ({film, points}) =>
  [...(film?.actors ?? []).map(actor => bodyActor(actor, film)), ...points.map(pointActor)];

/** Onto the screen's plane, with y upward and z into the depth. */
const project = ([x, y = 0, z = 0]) => [x + 0.35 * z, y + 0.25 * z];

/** The corners of the box, if there is one, numbered by a bit for each axis. */
const cornersOf = (size = [0]) => Array.from({length: size[0] > 0 ? 2 ** size.length : 0},
  (_, corner) => size.map((side, axis) => side * ((corner >> axis) & 1)));

/** What must be in view, as `{low, high}`. A box is cut short where most of it stays empty. */
function viewOf(actors, film) {
  const empty = () => ({low: [Infinity, Infinity], high: [-Infinity, -Infinity]});
  const cover = (view, place, radius = 0) => project(place).forEach((value, axis) => {
    view.low[axis] = Math.min(view.low[axis], value - radius);
    view.high[axis] = Math.max(view.high[axis], value + radius);
  });
  const [view, box] = [empty(), empty()];
  for (const {kind, places, radius, direction} of actors) {
    for (const place of places.filter(Boolean)) {
      cover(view, place, radius);
      if (kind === 'segment') cover(view, place.map((value, axis) => value + direction[axis]));
    }
  }
  for (const corner of cornersOf(film?.size)) cover(box, corner);
  for (const axis of [0, 1]) {
    const used = (view.high[axis] - view.low[axis]) / (box.high[axis] - box.low[axis]);
    const isShort = used > 0 && used < 0.5 && box.high[axis] > 2 * box.high[1 - axis];
    view.low[axis] = Math.min(view.low[axis], box.low[axis]);
    if (!isShort) view.high[axis] = Math.max(view.high[axis], box.high[axis]);
  }
  return view.low[0] <= view.high[0] ? view : {low: [-1, -1], high: [1, 1]};
}
