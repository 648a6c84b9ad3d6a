// Fetches each mesh once, a page at a time, and keeps it while an occluder places it.

import { fetchTriangles } from './api.js';
import { boundsOf, placeBounds } from './shapes.js';

const TRIANGLE_LIMIT = 8000000;

/** @param {Float32Array[]} pages */
function* cornersOf(pages) {
  /** @type {Vec} */
  const corner = [0, 0, 0];
  for (const page of pages) {
    for (let i = 0; i < page.length; i += 3) {
      corner[0] = page[i];
      corner[1] = page[i + 1];
      corner[2] = page[i + 2];
      yield corner;
    }
  }
}

export class Meshes {
  constructor() {
    /** @type {Map<string, {pages: Float32Array[], count: number, bounds: Bounds}>} */
    this.byHash = new Map();
  }

  get triangleCount() {
    return [...this.byHash.values()].reduce((sum, mesh) => sum + mesh.count, 0);
  }

  get warning() {
    return this.triangleCount < TRIANGLE_LIMIT ? '' :
      `only the first ${TRIANGLE_LIMIT.toLocaleString('en')} triangles are drawn`;
  }

  /** @param {Occluder[]} occluders */
  async update(occluders) {
    const wanted = new Set(occluders.filter((o) => o.kind === 'mesh').map((o) => o.hash));
    for (const hash of this.byHash.keys()) if (!wanted.has(hash)) this.byHash.delete(hash);
    for (const hash of wanted) if (!this.byHash.has(hash)) await this.load(hash);
  }

  /** @param {string} hash */
  async load(hash) {
    const pages = [];
    let count = 0;
    while (this.triangleCount + count < TRIANGLE_LIMIT) {
      const page = await fetchTriangles(hash, count);
      if (page.count === 0) break;
      pages.push(page.numbers);
      count += page.count;
    }
    this.byHash.set(hash, { pages, count, bounds: boundsOf(cornersOf(pages)) });
  }

  /**
   * Each enabled occluder whose mesh is here.
   * @param {Occluder[]} occluders
   */
  placed(occluders) {
    return occluders.flatMap((occluder) => {
      const mesh = occluder.enabled && this.byHash.get(occluder.hash);
      if (!mesh || mesh.count === 0) return [];
      return [{ occluder, pages: mesh.pages, corners: placeBounds(occluder, mesh.bounds) }];
    });
  }
}
