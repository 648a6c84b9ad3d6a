// Drawing on the map, in world positions.

import { COLOUR } from './palette.js';

const LABEL_HEIGHT_PX = 14;
const LABEL_CHARACTERS = 40;

/** @typedef {{alpha?: number, width?: number, dash?: number[]}} Style */

export class Pen {
  /** @param {CanvasRenderingContext2D} context @param {import('./camera.js').Camera} camera */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    /** @type {{text: string, x: number, rows: number[], colour: string, rank: number}[]} */
    this.labels = [];
  }

  begin() {
    this.context.beginPath();
    return this;
  }

  /** @param {Vec[]} points */
  line(points) {
    points.forEach((point, i) => {
      if (i === 0) this.context.moveTo(...this.camera.project(point));
      else this.context.lineTo(...this.camera.project(point));
    });
    return this;
  }

  /** @param {Vec[]} points */
  polygon(points) {
    this.line(points).context.closePath();
    return this;
  }

  /** @param {Vec} center @param {number} radiusPx */
  circle(center, radiusPx) {
    const [x, y] = this.camera.project(center);
    this.context.moveTo(x + radiusPx, y);
    this.context.arc(x, y, radiusPx, 0, 2 * Math.PI);
    return this;
  }

  /** @param {Vec} center @param {number} radiusPx @param {number} heading @param {number} half */
  wedge(center, radiusPx, heading, half) {
    if (half >= Math.PI) return this.circle(center, radiusPx);
    const [x, y] = this.camera.project(center);
    this.context.moveTo(x, y);
    this.context.arc(x, y, radiusPx, heading - half, heading + half);
    this.context.closePath();
    return this;
  }

  /** @param {Vec} center @param {number} sizePx */
  diamond([x, y, z], sizePx) {
    const d = sizePx / this.camera.scale;
    return this.polygon([[x - d, y, z], [x, y, z - d], [x + d, y, z], [x, y, z + d]]);
  }

  /** @param {Vec} center @param {number} sizePx */
  cross([x, y, z], sizePx) {
    const d = sizePx / this.camera.scale;
    return this.line([[x - d, y, z - d], [x + d, y, z + d]])
      .line([[x - d, y, z + d], [x + d, y, z - d]]);
  }

  /** @param {string|CanvasGradient} paint */
  fill(paint, alpha = 1) {
    Object.assign(this.context, { fillStyle: paint, globalAlpha: alpha }).fill();
    return this;
  }

  /** @param {string} colour @param {Style} style */
  stroke(colour, { alpha = 1, width = 1, dash = [] } = {}) {
    this.context.setLineDash(dash);
    Object.assign(this.context, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width });
    this.context.stroke();
    return this;
  }

  /**
   * Labels wait until the end. Where two would overlap, the one of lower rank goes to the other
   * side of its point, or is left out.
   * @param {Vec} point
   * @param {string} text
   * @param {string} colour
   * @param {number} rank
   * @param {number} downPx
   */
  label(point, text, colour, rank, downPx) {
    const [x, y] = this.camera.project(point);
    const short = text.length > LABEL_CHARACTERS ? `${text.slice(0, LABEL_CHARACTERS)}…` : text;
    this.labels.push({ text: short, x, rows: [y + downPx, y - downPx], colour, rank });
  }

  writeLabels() {
    const { context } = this;
    context.setLineDash([]);
    Object.assign(context, { textAlign: 'center', textBaseline: 'middle', globalAlpha: 1,
      lineWidth: 3, lineJoin: 'round', strokeStyle: COLOUR.void });
    /** @type {{x: number, y: number, width: number}[]} */
    const written = [];
    for (const { text, x, rows, colour } of this.labels.sort((a, b) => b.rank - a.rank)) {
      const { width } = context.measureText(text);
      const y = rows.find((row) => written.every((other) =>
        Math.abs(other.y - row) >= LABEL_HEIGHT_PX ||
        Math.abs(other.x - x) >= (other.width + width) / 2 + 2));
      if (y === undefined) continue;
      written.push({ x, y, width });
      context.strokeText(text, x, y);
      context.fillStyle = colour;
      context.fillText(text, x, y);
    }
  }
}
