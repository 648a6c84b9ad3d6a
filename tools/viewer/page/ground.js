// What lies on the floor: the walkable surface, a search's map of where its target may be, and how
// long a person could stand at each place. Each shows only the storey that the slice is in.

import { fetchCoverage, fetchSurface } from './api.js';
import { COLOUR } from './palette.js';

/** Floors further than this beneath the slice belong to a lower storey. */
const HEADROOM_M = 2.6;
const SURFACE_TRIANGLES_MOST = 500000;

/**
 * The colour for places where a person is detected within so many seconds.
 * @type {[number, string][]}
 */
export const COVERAGE_BANDS = [[2, '#d7301f'], [5, '#fc8d59'], [15, '#fdcc8a'],
  [Infinity, '#fef0d9']];

/** @typedef {import('./pen.js').Pen} Pen */

/** @param {number} height @param {number} slice */
const isInView = (height, slice) => height <= slice && height > slice - HEADROOM_M;

/**
 * The square metre of the surface's grid that holds this point.
 * @param {Pen} pen @param {number} x @param {number} z
 */
function traceSquare({ camera, context }, x, z) {
  const { scale } = camera;
  context.rect(camera.screenX(Math.floor(x)), camera.screenY(Math.floor(z)), scale, scale);
}

export class Ground {
  constructor() {
    this.surfaceKey = '';
    /** @type {Float32Array[]} */
    this.pages = [];
    /** @type {{places: {at: Vec, longest_s: number|null}[]}|null} */
    this.coverage = null;
  }

  /** @param {string} key names the surface's present state; empty if there is none */
  async update(key) {
    if (key === this.surfaceKey) return;
    const pages = [];
    for (let count = 0; key && count < SURFACE_TRIANGLES_MOST;) {
      const page = await fetchSurface(count);
      if (page.count === 0) break;
      pages.push(page.numbers);
      count += page.count;
    }
    Object.assign(this, { surfaceKey: key, pages });
  }

  /** @param {import('./world.js').World} world */
  async loadCoverage(world) {
    if (this.coverage) return;
    const coverage = await fetchCoverage();
    for (const place of coverage.places) place.at = world.fromGame(place.at);
    this.coverage = coverage;
  }

  /** @param {Pen} pen @param {number} slice */
  drawSurface(pen, slice) {
    pen.begin();
    for (const page of this.pages) {
      for (let i = 0; i < page.length; i += 9) {
        if (![1, 4, 7].some((y) => isInView(page[i + y], slice))) continue;
        pen.polygon([0, 3, 6].map((k) => [page[i + k], page[i + k + 1], page[i + k + 2]]));
      }
    }
    pen.fill(COLOUR.walkable, 0.1).stroke(COLOUR.walkable, { alpha: 0.12 });
  }

  /** @param {Pen} pen @param {number} slice */
  drawCoverage(pen, slice) {
    if (!this.coverage) return;
    const { places } = this.coverage;
    /** @param {number|null} seconds */
    const colourFor = (seconds) => seconds === null ? COLOUR.blind :
      COVERAGE_BANDS.find(([most]) => seconds <= most)?.[1];
    for (const colour of [COLOUR.blind, ...COVERAGE_BANDS.map((band) => band[1])]) {
      pen.begin();
      for (const { at, longest_s: seconds } of places) {
        if (colourFor(seconds) === colour && isInView(at[1], slice)) {
          traceSquare(pen, at[0], at[2]);
        }
      }
      pen.fill(colour, 0.55);
    }
  }
}

/** @param {Pen} pen @param {Search[]} searches @param {number} slice */
export function drawSearches(pen, searches, slice) {
  for (const { places: cells } of searches) {
    let greatest = 0;
    for (let i = 3; i < cells.length; i += 4) greatest = Math.max(greatest, cells[i]);
    for (let i = 0; i < cells.length; i += 4) {
      if (cells[i + 3] === 0 || !isInView(cells[i + 1], slice)) continue;
      traceSquare(pen.begin(), cells[i], cells[i + 2]);
      pen.fill(COLOUR.search, 0.15 + 0.55 * Math.sqrt(cells[i + 3] / greatest));
    }
  }
}
