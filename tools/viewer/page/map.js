// The level from above: puts the layers together, and finds what was clicked.

import { CROWD, drawBeliefs, drawCones, drawEntities, drawSounds } from './actors.js';
import { Backdrop } from './backdrop.js';
import { Camera } from './camera.js';
import { byId, setText, sharpContext } from './dom.js';
import { drawExplanation } from './evidence.js';
import { Meshes } from './meshes.js';
import { COLOUR } from './palette.js';
import { Pen } from './pen.js';
import { drawGrid, drawOccluders, drawOpenings } from './scenery.js';
import { boundsOf, solidCorners } from './shapes.js';

const PICK_RADIUS_PX = 18;
const FIT_MARGIN_M = 3;

/** @typedef {import('./world.js').World} World */

export class LevelMap {
  /** @param {Pair} pair @param {(id: string|null, asTarget: boolean) => void} onPick */
  constructor(pair, onPick) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('map'));
    this.pair = pair;
    this.camera = new Camera();
    this.meshes = new Meshes();
    this.backdrop = new Backdrop(this.camera, () => this.redraw());
    /** @type {World|null} */
    this.world = null;
    /** @type {Facts|null} */
    this.explanation = null;
    this.slice = 0;
    this.drawPending = false;
    /** Until the user pans or zooms, the view keeps everything in sight. */
    this.steered = false;

    this.camera.steerWith(this.canvas, () => {
      this.steered = true;
      this.redraw();
    }, (event) => onPick(this.pick(event), event.shiftKey));
    this.canvas.addEventListener('pointermove', (event) => this.showPointer(event));
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    this.resize();
  }

  resize() {
    this.camera.width = Math.max(1, this.canvas.clientWidth);
    this.camera.height = Math.max(1, this.canvas.clientHeight);
    if (!this.steered) this.fit();
    this.redraw();
  }

  bounds() {
    const occluders = this.world?.snapshot.occluders ?? [];
    const m = FIT_MARGIN_M;
    return boundsOf([
      ...this.meshes.placed(occluders).flatMap((mesh) => mesh.corners),
      ...occluders.filter((o) => !['sphere', 'mesh'].includes(o.kind)).flatMap(solidCorners),
      ...occluders.filter((o) => o.kind === 'sphere').map((o) => o.center),
      ...(this.world?.entities ?? []).flatMap(({ at: [x, y, z] }) =>
        /** @type {Vec[]} */ ([[x - m, y, z - m], [x + m, y + m, z + m]])),
    ]);
  }

  fit() {
    this.camera.fit(this.bounds());
    this.steered = false;
    this.redraw();
  }

  /**
   * Pans only if it must.
   * @param {Vec} point
   */
  bringIntoView(point) {
    if (this.camera.shows(point)) return;
    [this.camera.x, , this.camera.z] = point;
    this.steered = true;
  }

  /** @param {PointerEvent} event */
  pick({ offsetX, offsetY }) {
    let nearest = null;
    let least = PICK_RADIUS_PX;
    for (const { id, at } of this.world?.entities ?? []) {
      const [x, y] = this.camera.project(at);
      // Of two entities one above the other, the one on the slice's storey is meant.
      const away = Math.hypot(x - offsetX, y - offsetY) + (at[1] > this.slice ? 4 : 0);
      if (away < least) [nearest, least] = [id, away];
    }
    return nearest;
  }

  /** @param {PointerEvent} event */
  showPointer({ offsetX, offsetY }) {
    const point = this.world?.toGame(this.camera.unproject(offsetX, offsetY, this.slice)) ?? [];
    setText(byId('pointer'), point.map((value) => value.toFixed(1)).join(', '));
  }

  shownObservers() {
    return this.world?.snapshot.observers.filter(({ at }) => this.camera.shows(at, 10)) ?? [];
  }

  /** The observers whose cones the server should cut at walls. */
  wantedFans() {
    const shown = this.shownObservers();
    return shown.length <= CROWD ? shown.map(({ id }) => id) : [];
  }

  redraw() {
    if (this.drawPending) return;
    this.drawPending = true;
    requestAnimationFrame(() => {
      this.drawPending = false;
      if (this.world) this.draw(this.world);
    });
  }

  /** @param {World} world */
  draw(world) {
    const { camera, pair, slice } = this;
    const { occluders, openings, sounds } = world.snapshot;
    const context = sharpContext(this.canvas, camera.width, camera.height);
    const pen = new Pen(context, camera);
    const shown = this.shownObservers();
    const selected = world.observer(pair.observer);

    Object.assign(context, { fillStyle: COLOUR.void, globalAlpha: 1 });
    context.fillRect(0, 0, camera.width, camera.height);
    this.backdrop.update(this.meshes.placed(occluders), slice);
    this.backdrop.draw(context);
    drawGrid(pen);
    drawOccluders(pen, occluders, slice);
    drawOpenings(pen, openings);
    drawCones(pen, shown, selected, slice);
    drawSounds(pen, sounds, pair);
    drawBeliefs(pen, world, shown, selected);
    if (selected && this.explanation) drawExplanation(pen, world, selected, this.explanation);
    drawEntities(pen, world, pair, slice);
    pen.writeLabels();
  }
}
