// The level's picture. Making one can take a while, so the last one is stretched into place while
// the view moves.

import { Camera } from './camera.js';
import { Plan } from './plan.js';

const SETTLE_MS = 150;
/** While the level or slice keeps changing, pictures take at most one part in this of the time. */
const REST_RATIO = 5;

export class Backdrop {
  /** @param {Camera} camera @param {() => void} onReady */
  constructor(camera, onReady) {
    this.camera = camera;
    this.onReady = onReady;
    this.picture = document.createElement('canvas');
    this.taken = new Camera();
    /** @type {ReturnType<import('./meshes.js').Meshes['placed']>} */
    this.meshes = [];
    this.slice = 0;
    this.viewKey = '';
    this.levelKey = '';
    this.timer = 0;
    this.costMs = 0;
  }

  /** @param {Backdrop['meshes']} meshes @param {number} slice */
  update(meshes, slice) {
    const viewKey = JSON.stringify(this.camera);
    const levelKey = JSON.stringify([slice, meshes.map((mesh) => mesh.occluder)]);
    if (viewKey !== this.viewKey) this.schedule(SETTLE_MS);
    else if (levelKey !== this.levelKey && !this.timer) this.schedule(this.costMs * REST_RATIO);
    Object.assign(this, { meshes, slice, viewKey, levelKey });
  }

  /** @param {number} delayMs */
  schedule(delayMs) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const start = performance.now();
      Object.assign(this.taken, this.camera);
      const plan = new Plan(this.taken, this.slice);
      for (const { occluder, pages } of this.meshes) plan.addMesh(occluder, pages);
      plan.paint(this.picture);
      this.costMs = performance.now() - start;
      this.timer = 0;
      this.onReady();
    }, delayMs);
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    if (this.meshes.length === 0) return;
    const { taken, camera } = this;
    const [left, top] = camera.project(taken.unproject(0, 0));
    const stretch = camera.scale / taken.scale;
    context.drawImage(this.picture, left, top, taken.width * stretch, taken.height * stretch);
  }
}
