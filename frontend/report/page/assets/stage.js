/** Draws one run's actors on a canvas, at any time. */
class Stage {
  constructor(side, actors, view, inks) {
    Object.assign(this, {side, actors, view, inks});
    this.canvas = element('canvas', {role: 'img', ariaLabel: `The animation ${side.name}`});
    this.pen = this.canvas.getContext('2d');
    this.colours = {rule: theme('--rule'), quiet: theme('--quiet'), card: theme('--card')};
  }

  /** Fits the view to the canvas's width, at one scale for both axes. */
  resize() {
    const {low, high} = this.view;
    const [across, up] = [high[0] - low[0], high[1] - low[1]];
    this.width = Math.max(this.canvas.clientWidth, 100);
    const margins = Math.min(this.width / 6, 60);
    this.scale = Math.min((this.width - margins) / across, 380 / up);
    if (this.scale === Infinity) this.scale = 100;
    this.height = Math.max(Math.round(up * this.scale) + margins, 120);
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  pixel(place) {
    const {low, high} = this.view;
    const [x, y] = project(place);
    return [this.width / 2 + (x - (low[0] + high[0]) / 2) * this.scale,
            this.height / 2 - (y - (low[1] + high[1]) / 2) * this.scale];
  }

  draw(time) {
    this.pen.clearRect(0, 0, this.width, this.height);
    if ((this.side.film?.size.length ?? 2) < 3) this.drawGrid();
    this.drawBox();
    const now = Math.min(time, this.side.to);
    const cast = this.actors.map(actor => [actor, actor.at(now)]).filter(([, place]) => place);
    if (this.side.film?.size.length === 3) cast.sort(([, a], [, b]) => (b[2] ?? 0) - (a[2] ?? 0));
    for (const [actor, place] of cast) {
      if (actor.kind === 'point') this.drawPoint(actor, place, now);
      else if (actor.kind === 'segment' || actor.kind === 'halfSpace') this.drawWall(actor, place);
      else this.drawBall(actor, place);
    }
  }

  /** A null place lifts the pen. */
  stroke(places, colour, width) {
    this.pen.beginPath();
    places.forEach((place, i) => {
      if (place) this.pen[places[i - 1] ? 'lineTo' : 'moveTo'](...this.pixel(place));
    });
    Object.assign(this.pen, {strokeStyle: colour, lineWidth: width, lineJoin: 'round'}).stroke();
  }

  drawGrid() {
    const {pen, width, height, scale} = this;
    const step = roundStep(60 / scale);
    const [left, bottom] = this.pixel([0, 0]);
    Object.assign(pen, {font: '11px system-ui, sans-serif', textAlign: 'left'});
    const rules = (first, length, draw) => {
      for (let k = 0; k < length / (step * scale); ++k) {
        const value = (Math.ceil(first / step) + k) * step;
        pen.fillStyle = this.colours.rule;
        const label = draw(value);
        pen.fillStyle = this.colours.quiet;
        if (label) pen.fillText(numberText(value, 2, step), ...label);
      }
    };
    rules(-left / scale, width, value => {
      pen.fillRect(Math.round(left + value * scale), 0, 1, height);
      return [left + value * scale + 4, height - 4];
    });
    if (this.side.film?.size.length === 1) return;
    rules((bottom - height) / scale, height, value => {
      const y = Math.round(bottom - value * scale);
      pen.fillRect(0, y, width, 1);
      return y > 14 && y < height - 14 && [2, y - 4];
    });
  }

  drawBox() {
    const {size, isPeriodic} = this.side.film ?? {};
    const corners = cornersOf(size);
    this.pen.setLineDash(isPeriodic ? [5, 5] : []);
    corners.forEach((corner, index) => size.forEach((_, axis) => {
      const ends = size.length > 1 ? [corner, corners[index | (1 << axis)]] :
        [[corner[0], -40 / this.scale], [corner[0], 40 / this.scale]];
      this.stroke(ends, this.colours.quiet, 2);
    }));
    this.pen.setLineDash([]);
  }

  drawWall({kind, direction: [dx, dy = 0]}, [x, y = 0]) {
    if (kind === 'segment') return this.stroke([[x, y], [x + dx, y + dy]], this.colours.quiet, 3);
    const far = 2 * (this.width + this.height) / this.scale / Math.hypot(dx, dy);
    if (far === Infinity) return;
    const at = (along, behind) =>
      [x + far * (along * dy - behind * dx), y - far * (along * dx + behind * dy)];
    this.stroke([at(-1, 1), at(-1, 0), at(1, 0), at(1, 1)], this.colours.quiet, 2);
    Object.assign(this.pen, {fillStyle: `${this.colours.quiet}28`}).fill();
  }

  /** A fixed ball is hollow. Balls of later families bear their ink's shape. */
  drawBall({kind, family, radius}, place) {
    const {pen, colours} = this;
    const ink = this.inks.get(family);
    const size = Math.max(radius * this.scale, 2);
    const [x, y] = this.pixel(place);
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    const isFixed = kind === 'fixed';
    Object.assign(pen, {fillStyle: isFixed ? colours.rule : ink.colour, lineWidth: 1,
                        strokeStyle: isFixed ? colours.quiet : colours.card}).fill();
    if (isFixed || size > 3) pen.stroke();
    if (isFixed || size < 5 || ink.shape === 'circle') return;
    pen.fillStyle = colours.card;
    drawShape(pen, ink.shape, size / 2, x, y);
  }

  /** With its whole path faint, and the last stretch as a tail. */
  drawPoint({family, places, at}, place, now) {
    const {colour, shape} = this.inks.get(family);
    const {from, to} = this.side;
    const tail = Array.from({length: 60},
                            (_, k) => at(Math.max(now - (to - from) * k / 1500, from)));
    if (places.length < 4000) this.stroke(places, `${colour}55`, 1.5);
    this.stroke(tail, colour, 2.5);
    this.pen.fillStyle = colour;
    drawShape(this.pen, shape, 7, ...this.pixel(place));
  }
}
