// Joins the parts of the page. It asks for one snapshot at a time, and only while it is on the
// screen, so a slow or hidden page puts no load on the world.

import { AddressWriter, readAddress } from './address.js';
import { fetchExplanation, fetchInfo, fetchSnapshot } from './api.js';
import { Detections } from './detections.js';
import { byId, inputById, setText } from './dom.js';
import { ExplanationPanel } from './explanation.js';
import { Finder } from './finder.js';
import { History } from './history.js';
import { bindKeys } from './keys.js';
import { Liveness } from './liveness.js';
import { LevelMap } from './map.js';
import { Meters } from './meters.js';
import { Plot } from './plot.js';
import { Selection } from './selection.js';
import { Timeline } from './timeline.js';
import { World } from './world.js';

const LIVE_INTERVAL_MS = 66;
const RECORDING_INTERVAL_MS = 30;
const RETRY_MS = 1000;
const EYE_HEIGHT_M = 1.6;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @param {unknown} error */
const showError = (error) => setText(byId('status'), /** @type {Error} */ (error).message);

class Page {
  /** @param {Info} info */
  constructor(info) {
    this.info = info;
    this.selection = new Selection();
    this.pair = this.selection.pair;
    this.map = new LevelMap(this.pair, (id, asTarget) => this.pick(id, asTarget));
    this.meters = new Meters((id) => this.pick(id, false), () => this.search());
    this.finder = new Finder((found) => this.pickFound(found), () => this.show());
    this.detections = new Detections((found) => this.go(found.frame, found.observer, found.target));
    this.panel = new ExplanationPanel((id) => this.pick(id, true));
    this.timeline = new Timeline(info.times_s, () => this.drawPlot());
    this.plot = new Plot(this.timeline);
    this.history = new History();
    this.address = new AddressWriter();
    this.liveness = info.times_s ? null : new Liveness();
    /** The request whose answer is on show: a paused recording need not repeat it. */
    this.shownRequest = '';
    this.seeking = false;
    /**
     * An entity that was chosen before a snapshot had it, and so before its kind was known.
     * @type {string|null}
     */
    this.awaited = null;
    /** Whether the next snapshot should bring the selection into view. */
    this.reveals = false;

    this.listen();
    this.followAddress();
    if (info.times_s) this.detections.load(() => this.search()).catch(showError);
  }

  listen() {
    byId('fit').addEventListener('click', () => this.map.fit());
    byId('slice').addEventListener('input', () => this.cutAt(inputById('slice').valueAsNumber));
    byId('follow').addEventListener('change', () => this.show());
    byId('floor').addEventListener('change', () => this.changeFloor().catch(showError));
    addEventListener('resize', () => this.drawPlot());
    addEventListener('hashchange', () => this.followAddress());
    /** @param {number} way @returns {(event: KeyboardEvent) => void} */
    const step = (way) => ({ shiftKey }) =>
      this.timeline.jump(this.timeline.frame + way * (shiftKey ? 30 : 1));
    bindKeys({
      ' ': () => this.timeline.toggle(),
      'ArrowLeft': step(-1),
      'ArrowRight': step(1),
      '[': () => this.cutAt(this.map.slice - 0.25),
      ']': () => this.cutAt(this.map.slice + 0.25),
      'f': () => this.map.fit(),
      'Escape': () => this.pick(null, false),
    });
  }

  followAddress() {
    const { frame, observer, target } = readAddress();
    this.go(frame ?? 0, observer, target);
  }

  search() {
    this.finder.search(inputById('filter').value.trim()).catch(showError);
    this.show();
  }

  async changeFloor() {
    const { map } = this;
    map.floor = inputById('floor').value;
    if (map.floor === 'coverage' && map.world) {
      setText(byId('status'), 'measuring coverage…');
      await map.ground.loadCoverage(map.world);
      setText(byId('status'), '');
    }
    this.show();
  }

  /** @param {number} height */
  cutAt(height) {
    inputById('follow').checked = false;
    this.map.slice = height;
    this.show();
  }

  /**
   * @param {number} frame 0 to stay where it is
   * @param {string|null} observer @param {string|null} target
   */
  go(frame, observer, target) {
    if (frame > 0) this.timeline.jump(frame);
    this.selection.set(observer, target);
    this.reveals = true;
    this.onSelect();
  }

  /** @param {string|null} id @param {boolean} asTarget */
  pick(id, asTarget) {
    const { world } = this.map;
    const entity = world?.entity(id);
    if (id === null) this.selection.set(null, null);
    else this.selection.pick(id, Boolean(world?.observer(id)), asTarget);
    if (entity) this.map.bringIntoView(entity.at);
    this.onSelect();
  }

  /** @param {Found} found */
  pickFound({ id, frame }) {
    if (this.map.world?.entity(id)) {
      this.pick(id, false);
      return;
    }
    this.awaited = id;
    if (frame > 0) this.timeline.jump(frame);
  }

  onSelect() {
    if (this.history.observer !== this.pair.observer) {
      this.history.restart(this.pair.observer);
      this.history.load(this.info.times_s?.length ?? 0, () => this.drawPlot()).catch(showError);
    }
    this.map.explanation = null;
    this.shownRequest = '';
    this.show();
  }

  /** @param {World} world */
  showSlice(world) {
    const slider = inputById('slice');
    if (inputById('follow').checked) {
      const eyes = world.snapshot.observers.map(({ eye }) => eye[1]).sort((a, b) => a - b);
      const eye = world.observer(this.pair.observer)?.eye[1] ?? eyes[eyes.length >> 1];
      // In steps, so that a bobbing head does not redraw the level.
      this.map.slice = Math.round((eye ?? EYE_HEIGHT_M) * 10) / 10;
    }
    if (!slider.matches(':active')) {
      const { least, most } = this.map.bounds();
      Object.assign(slider, { min: Math.floor(least[1]), max: Math.ceil(most[1]) + 1 });
      slider.valueAsNumber = this.map.slice;
    }
    setText(byId('slice-value'), `${this.map.slice.toFixed(2)} m`);
  }

  drawPlot() {
    if (this.map.world) this.plot.draw(this.map.world, this.pair, this.history.samples);
  }

  showHeader() {
    const { liveness, map: { world } } = this;
    const title = liveness?.title || this.info.title;
    document.title = `${title} · Percept`;
    setText(byId('title'), title);
    setText(byId('notice'), liveness?.notice ?? '');
    const counts = world ?
      ` · observers ${world.snapshot.observers.length} · entities ${world.entities.length}` : '';
    setText(byId('counts'), `${liveness?.state ?? 'recording'}${counts}`);
    byId('floor').hidden = !world?.snapshot.surface;
    byId('floor-coverage').hidden = Boolean(liveness);
    byId('coverage-legend').hidden = this.map.floor !== 'coverage';
  }

  show() {
    const { selection, pair, map: { world } } = this;
    this.showHeader();
    if (!world) return;
    setText(byId('clock'), `${world.snapshot.time_s.toFixed(2)} s`);
    this.showSlice(world);
    this.map.redraw();
    this.finder.show(world, this.meters.show(world, pair));
    this.detections.show(inputById('filter').value.trim().toLowerCase());
    this.panel.show(world, pair, this.map.explanation, selection.absence(world));
    this.drawPlot();
    this.address.write({ frame: this.liveness ? null : this.timeline.frame,
      observer: pair.observer, target: selection.chosenTarget });
  }

  /** @param {World} world @param {number} frame */
  async explain(world, frame) {
    const { pair } = this;
    this.selection.follow(world);
    if (!world.observer(pair.observer) || (pair.target !== '0' && !world.entity(pair.target))) {
      return null;
    }
    const asked = JSON.stringify(pair);
    // In a live world, either of the two may have gone since the snapshot.
    const facts = await fetchExplanation(frame, pair).catch(() => null);
    return asked === JSON.stringify(pair) ? facts : null;
  }

  /** @param {World} world @param {Facts|null} explanation */
  accept(world, explanation) {
    const { map, info } = this;
    const { omitted, time_s: timeS } = world.snapshot;
    map.showWorld(world, explanation);
    const observer = world.observer(this.pair.observer);
    if (this.reveals && observer) map.bringIntoView(observer.at);
    if (observer) this.reveals = false;
    if (this.liveness) {
      this.history.addLive(timeS, observer?.beliefs ?? []);
      this.detections.addLive(world);
    }
    const warnings = [info.warning, map.meshes.warning, omitted && `${omitted} things not drawn`];
    setText(byId('status'), warnings.filter(Boolean).join('; '));
    this.show();
  }

  /** Gives whether there is still a world to ask. */
  async checkLiveness(force = false) {
    if (await this.liveness?.update(force)) {
      this.detections.clear();
      this.map.world = null;
      this.map.steered = false;
      this.pick(null, false);
    }
    this.showHeader();
    return this.liveness?.state !== 'ended';
  }

  async refresh() {
    if (!await this.checkLiveness()) return;
    // Playing on while the server catches up would leave it chasing a frame that it never shows.
    if (!this.seeking) this.timeline.tick();
    const { awaited, timeline: { frame } } = this;
    const fans = this.map.wantedFans();
    const target = awaited ?? this.selection.chosenTarget;
    const request = JSON.stringify([frame, this.pair.observer, target, fans]);
    if (this.info.times_s && request === this.shownRequest) return;
    const snapshot = await fetchSnapshot(frame, { observer: this.pair.observer, target }, fans);
    this.seeking = !snapshot;
    if (!snapshot) {
      this.shownRequest = '';
      setText(byId('status'), 'seeking…');
      return;
    }
    const world = new World(snapshot);
    await this.map.meshes.update(snapshot.occluders);
    await this.map.ground.update(snapshot.surface ?? '');
    this.accept(world, await this.explain(world, frame));
    this.shownRequest = request;
    if (awaited !== null && awaited === this.awaited) {
      this.awaited = null;
      this.pick(awaited, false);
    }
  }

  /**
   * A request fails when a live world ends under it, which is no error.
   * @param {unknown} error
   */
  async recover(error) {
    if (await this.checkLiveness(true).catch(() => true)) showError(error);
    await sleep(RETRY_MS);
  }

  async run() {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const interval = sleep(this.info.times_s ? RECORDING_INTERVAL_MS : LIVE_INTERVAL_MS);
      await this.refresh().then(() => interval, (error) => this.recover(error));
    }
  }
}

fetchInfo().then((info) => new Page(info).run()).catch(showError);
