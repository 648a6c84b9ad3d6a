// Confidence over time. The selected target's line is bright, and the observer's others are faint.

import { byId, sharpContext } from './dom.js';
import { LIVE_SPAN_S } from './history.js';
import { COLOUR } from './palette.js';
import { roundStep } from './scenery.js';

// The sides match the scrubber's track.
const MARGIN = { left: 30, right: 8, top: 20, bottom: 15 };
const TICK_LEAST_PX = 70;
const OTHER_LINES_MOST = 6;

export class Plot {
  /** @param {import('./timeline.js').Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('plot'));
    this.context = sharpContext(this.canvas, 1, 1);
    this.from = 0;
    this.to = 1;
    this.width = 1;
    this.height = 1;
    for (const type of /** @type {const} */ (['pointerdown', 'pointermove'])) {
      this.canvas.addEventListener(type, ({ buttons, offsetX }) => {
        const share = (offsetX - MARGIN.left) / this.width;
        if (buttons === 1) timeline.jump(Math.round(this.from + share * (this.to - this.from)));
      });
    }
  }

  /** @param {number} x */
  left(x) {
    return MARGIN.left + ((x - this.from) / (this.to - this.from)) * this.width;
  }

  /** @param {number} confidence */
  top(confidence) {
    return MARGIN.top + (1 - confidence) * this.height;
  }

  /** @param {number[][]} points x and confidence @param {string} colour */
  line(points, colour, width = 1) {
    this.context.beginPath();
    for (const [x, confidence] of points) this.context.lineTo(this.left(x), this.top(confidence));
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  /** @param {string} text @param {number} left @param {number} top @param {string} textAlign */
  write(text, left, top, textAlign, fillStyle = COLOUR.quiet) {
    Object.assign(this.context, { fillStyle, textAlign, textBaseline: 'middle' });
    this.context.fillText(text, left, top);
  }

  /** Round seconds, and where each is. */
  ticks() {
    const { times } = this.timeline;
    const [first, last] = times ? [times[0], times[times.length - 1]] : [this.from, this.to];
    const step = roundStep((Math.max(0.1, last - first) * TICK_LEAST_PX) / this.width);
    const ticks = [];
    for (let i = Math.ceil(Math.max(0, first) / step); i * step <= last; i++) {
      const seconds = Number((i * step).toPrecision(12));
      ticks.push({ seconds, x: times ? 1 + times.findIndex((t) => t >= seconds) : seconds });
    }
    return ticks;
  }

  drawAxes() {
    for (const confidence of [0, 1]) {
      this.line([[this.from, confidence], [this.to, confidence]], COLOUR.grid);
      this.write(`${confidence}`, MARGIN.left - 6, this.top(confidence), 'right');
    }
    for (const { seconds, x } of this.ticks()) {
      this.line([[x, 0], [x, 1]], COLOUR.grid);
      const left = this.left(x);
      if (left < this.width) this.write(`${seconds} s`, left, this.top(0) + 9, 'left');
    }
  }

  /** @param {Sample[]} samples @param {string|null} target */
  drawConfidences(samples, target) {
    /** @param {string} id */
    const series = (id) => samples.map(({ x, confidences }) => [x, confidences[id] ?? 0]);
    const others = new Set(samples.flatMap(({ confidences }) => Object.keys(confidences)));
    for (const id of [...others].slice(0, OTHER_LINES_MOST)) this.line(series(id), COLOUR.solid);
    if (target !== null) this.line(series(target), COLOUR.entity, 2);
  }

  /** @param {import('./world.js').World} world @param {Pair} pair @param {Sample[]} samples */
  draw(world, pair, samples) {
    const { clientWidth, clientHeight } = this.canvas;
    const { times, frame } = this.timeline;
    const now = world.snapshot.time_s;
    [this.from, this.to] = times ? [1, Math.max(2, times.length)] : [now - LIVE_SPAN_S, now];
    this.width = Math.max(1, clientWidth - MARGIN.left - MARGIN.right);
    this.height = clientHeight - MARGIN.top - MARGIN.bottom;
    this.context = sharpContext(this.canvas, clientWidth, clientHeight);
    this.context.clearRect(0, 0, clientWidth, clientHeight);
    this.drawAxes();

    const observer = world.observer(pair.observer);
    let caption = 'Select an observer to plot its confidence';
    if (observer) {
      this.line([[this.from, observer.detect], [this.to, observer.detect]], '#ffd04366');
      this.write('detect', this.left(this.to), this.top(observer.detect) - 8, 'right', '#ffd043');
      this.drawConfidences(samples, pair.target);
      caption = `${world.nameOf(observer.id)}’s confidence` +
        (pair.target === null ? '' : ` in ${world.nameOf(pair.target)}`);
    }
    this.write(caption, MARGIN.left, MARGIN.top - 11, 'left');
    if (times) this.line([[frame, 0], [frame, 1]], COLOUR.text);
  }
}
