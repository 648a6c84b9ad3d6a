// Turns triangles into a floor plan. The level is cut at the slice: what crosses the cut is a wall,
// and each pixel shows the highest floor beneath it, darker the deeper it lies.

import { sharpContext } from './dom.js';
import { COLOUR } from './palette.js';
import { place } from './shapes.js';

const NEAR_FLOOR = [62, 74, 94];
const DEEP_FLOOR = [20, 25, 34];
const SOLID = [102, 116, 138, 255];
const TOUCHING_M = 0.01;
const FADE_DEPTH_M = 5;
const LEDGE_M = 0.12;

export class Plan {
  /** @param {import('./camera.js').Camera} camera @param {number} slice */
  constructor(camera, slice) {
    this.camera = camera;
    this.slice = slice;
    this.width = Math.max(1, Math.ceil(camera.width));
    this.height = Math.max(1, Math.ceil(camera.height));
    this.floors = new Float32Array(this.width * this.height).fill(-Infinity);
    // Faces that look down are ceilings, or floors wound the other way: shown if nothing else is.
    this.undersides = this.floors.slice();
    // Above the cut, heights are negated, so that here too the nearest face is the greatest.
    this.tops = this.floors.slice();
    this.ceilings = this.floors.slice();
    this.walls = new Path2D();
  }

  /** @param {Occluder} occluder @param {Float32Array[]} pages */
  addMesh(occluder, pages) {
    /** @param {Vec} local */
    const toScreen = (local) => {
      const [x, y, z] = place(occluder, local);
      return [this.camera.screenX(x), y, this.camera.screenY(z)];
    };
    const origin = toScreen([0, 0, 0]);
    const [x, y, z] = [toScreen([1, 0, 0]), toScreen([0, 1, 0]), toScreen([0, 0, 1])]
      .map((end) => end.map((value, axis) => value - origin[axis]));
    const mirrored = occluder.size[0] * occluder.size[1] * occluder.size[2] < 0;
    const t = new Float64Array(9);
    for (const page of pages) {
      for (let first = 0; first < page.length; first += 9) {
        for (let i = 0; i < 9; i += 3) {
          const at = first + i;
          for (let axis = 0; axis < 3; axis++) {
            t[i + axis] =
              origin[axis] + x[axis] * page[at] + y[axis] * page[at + 1] + z[axis] * page[at + 2];
          }
        }
        this.addTriangle(t, mirrored);
      }
    }
  }

  /** @param {Float64Array} t left, height and top of each corner @param {boolean} mirrored */
  addTriangle(t, mirrored) {
    if (Math.max(t[0], t[3], t[6]) < 0 || Math.min(t[0], t[3], t[6]) > this.width) return;
    if (Math.max(t[2], t[5], t[8]) < 0 || Math.min(t[2], t[5], t[8]) > this.height) return;
    const low = Math.min(t[1], t[4], t[7]) < this.slice;
    if (low && Math.max(t[1], t[4], t[7]) >= this.slice) this.addWall(t);
    const area = (t[3] - t[0]) * (t[8] - t[2]) - (t[6] - t[0]) * (t[5] - t[2]);
    if (Math.abs(area) < 1e-6) return;
    if (area < 0 === mirrored) this.fill(t, area, this.undersides, this.ceilings);
    else this.fill(t, area, this.floors, this.tops);
  }

  /** @param {Float64Array} t */
  addWall(t) {
    let started = false;
    for (let a = 0, b = 6; a < 9; b = a, a += 3) {
      if (t[a + 1] < this.slice === t[b + 1] < this.slice) continue;
      const share = (this.slice - t[a + 1]) / (t[b + 1] - t[a + 1]);
      const left = t[a] + share * (t[b] - t[a]);
      const top = t[a + 2] + share * (t[b + 2] - t[a + 2]);
      if (started) this.walls.lineTo(left, top);
      else this.walls.moveTo(left, top);
      started = true;
    }
  }

  /**
   * @param {Float64Array} t @param {number} area
   * @param {Float32Array} below @param {Float32Array} above
   */
  fill(t, area, below, above) {
    const perColumn = ((t[4] - t[1]) * (t[8] - t[2]) - (t[7] - t[1]) * (t[5] - t[2])) / area;
    const perRow = ((t[7] - t[1]) * (t[3] - t[0]) - (t[4] - t[1]) * (t[6] - t[0])) / area;
    const lastRow = Math.min(this.height - 1, Math.max(t[2], t[5], t[8]));
    for (let row = Math.max(0, Math.ceil(Math.min(t[2], t[5], t[8]))); row <= lastRow; row++) {
      let left = Infinity;
      let right = -Infinity;
      for (let a = 0, b = 6; a < 9; b = a, a += 3) {
        if (t[a + 2] <= row === t[b + 2] <= row) continue;
        const crossing = t[a] + ((row - t[a + 2]) / (t[b + 2] - t[a + 2])) * (t[b] - t[a]);
        left = Math.min(left, crossing);
        right = Math.max(right, crossing);
      }
      // The slack closes the cracks that rounding would leave between neighbours.
      const lastColumn = Math.min(this.width - 1, right + 1e-3);
      for (let column = Math.max(0, Math.ceil(left - 1e-3)); column <= lastColumn; column++) {
        const y = t[1] + (column - t[0]) * perColumn + (row - t[2]) * perRow;
        const pixel = row * this.width + column;
        if (y < this.slice) below[pixel] = Math.max(below[pixel], y);
        else above[pixel] = Math.max(above[pixel], -y);
      }
    }
  }

  /**
   * Inside a closed body, the nearest faces above and below both look away.
   * @param {number} pixel
   */
  isSolid(pixel) {
    return this.tops[pixel] > this.ceilings[pixel] + TOUCHING_M &&
      this.undersides[pixel] > this.floors[pixel] - TOUCHING_M;
  }

  shade() {
    const { width, floors, undersides } = this;
    const image = new ImageData(width, this.height);
    const ledge = Math.max(LEDGE_M, 1.5 / this.camera.scale);
    for (let i = 0; i < floors.length; i++) {
      if (this.isSolid(i)) {
        image.data.set(SOLID, 4 * i);
        continue;
      }
      if (floors[i] === -Infinity) floors[i] = undersides[i];
      if (floors[i] === -Infinity) continue;
      const nearness = Math.exp((floors[i] - this.slice) / FADE_DEPTH_M);
      const beside = i % width > 0 ? floors[i - 1] : floors[i];
      const above = i >= width ? floors[i - width] : floors[i];
      const step = Math.max(Math.abs(floors[i] - beside), Math.abs(floors[i] - above));
      const lift = step > ledge && step < Infinity ? 26 : 0;
      for (let c = 0; c < 3; c++) {
        image.data[4 * i + c] = DEEP_FLOOR[c] + (NEAR_FLOOR[c] - DEEP_FLOOR[c]) * nearness + lift;
      }
      image.data[4 * i + 3] = 255;
    }
    return image;
  }

  /** @param {HTMLCanvasElement} canvas */
  paint(canvas) {
    const floor = Object.assign(document.createElement('canvas'),
      { width: this.width, height: this.height });
    floor.getContext('2d')?.putImageData(this.shade(), 0, 0);
    const context = sharpContext(canvas, this.camera.width, this.camera.height);
    context.clearRect(0, 0, this.width, this.height);
    context.drawImage(floor, 0, 0);
    context.strokeStyle = COLOUR.wall;
    context.lineWidth = this.camera.scale > 6 ? 1.5 : 0.75;
    context.stroke(this.walls);
  }
}
