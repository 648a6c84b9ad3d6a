// The level from above: puts the layers together, and finds what was clicked.

import { CROWD, drawBeliefs, drawCones, drawEntities, drawSounds } from './actors.js';
import { Backdrop } from './backdrop.js';
import { Camera } from './camera.js';
import { byId, setText, sharpContext } from './dom.js';
import { drawExplanation } from './evidence.js';
import { drawSearches, Ground } from './ground.js';
import { Meshes } from './meshes.js';
import { COLOUR } from './palette.js';
import { Pen } from './pen.js';
import { drawGrid, drawOccluders, drawOpenings } from './scenery.js';
import { boundsOf, solidCorners } from './shapes.js';
import { drawInstants, drawLights, drawTrails } from './stimuli.js';

const PICK_RADIUS_PX = 18;
const FIT_MARGIN_M = 3;
/** Entities that stand less than this apart in height count as being on one storey. */
const STOREY_STEP_M = 2;

/** @param {Bounds} a @param {Bounds} b */
const overlap = (a, b) => [0, 2].every((i) => a.least[i] <= b.most[i] && b.least[i] <= a.most[i]);

/** @typedef {import('./world.js').World} World */

export class LevelMap {
  /** @param {Pair} pair @param {(id: string|null, asTarget: boolean) => void} onPick */
  constructor(pair, onPick) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('map'));
    this.pair = pair;
    this.camera = new Camera();
    this.meshes = new Meshes();
    this.ground = new Ground();
    /** What is drawn on the floor: 'plain', 'walkable' or 'coverage'. */
    this.floor = 'walkable';
    /** @type {{hashes: string[], bounds: Bounds}|null} */
    this.level = null;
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

  /** @param {World} world @param {Facts|null} explanation */
  showWorld(world, explanation) {
    const wasEmpty = !this.world?.entities.length;
    Object.assign(this, { world, explanation });
    const before = this.level;
    const now = (this.level = { hashes: [...this.meshes.byHash.keys()], bounds: this.bounds() });
    // A level is new if it keeps none of the last one's meshes, or lies somewhere else.
    const keepsMesh = before?.hashes.some((hash) => this.meshes.byHash.has(hash));
    const hasNewMeshes = now.hashes.length > 0 && !keepsMesh;
    const hasMoved = before && !overlap(before.bounds, now.bounds);
    if (hasNewMeshes || hasMoved || (wasEmpty && !this.steered)) this.fit();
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

  /**
   * Of the entities near the pointer, those on the storey in view come first, then lower ones.
   * @param {PointerEvent} event
   */
  pick({ offsetX, offsetY }) {
    const near = (this.world?.entities ?? []).flatMap(({ id, at }) => {
      const [x, y] = this.camera.project(at);
      const away = Math.hypot(x - offsetX, y - offsetY);
      return away < PICK_RADIUS_PX ? [{ id, away, depth: this.slice - at[1] }] : [];
    });
    const beneath = near.filter(({ depth }) => depth >= 0);
    const top = beneath.reduce((least, { depth }) => Math.min(least, depth), Infinity);
    const inView = beneath.filter(({ depth }) => depth < top + STOREY_STEP_M);
    return (inView.length > 0 ? inView : near).sort((a, b) => a.away - b.away)[0]?.id ?? null;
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

  /** @param {Pen} pen @param {World} world */
  drawGround(pen, world) {
    if (this.floor === 'coverage') {
      // A search on top of it would hide its colours.
      this.ground.drawCoverage(pen, this.slice);
      return;
    }
    if (this.floor === 'walkable') this.ground.drawSurface(pen, this.slice);
    const searches = world.snapshot.searches ?? [];
    drawSearches(pen, searches.filter(({ target }) => target === this.pair.target), this.slice);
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
    this.drawGround(pen, world);
    drawLights(pen, world.snapshot.lights ?? []);
    drawTrails(pen, world.snapshot.trails ?? []);
    drawOpenings(pen, openings);
    drawCones(pen, shown, selected, slice);
    drawSounds(pen, sounds, pair);
    drawBeliefs(pen, world, shown, selected);
    drawInstants(pen, world.snapshot.instants ?? [], pair);
    if (selected && this.explanation) drawExplanation(pen, world, selected, this.explanation);
    drawEntities(pen, world, pair, slice);
    pen.writeLabels();
  }
}
