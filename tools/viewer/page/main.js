// Joins the parts of the page. It asks for one snapshot at a time, and only while it is on the
// screen, so a slow or hidden page puts no load on the world.

import { fetchExplanation, fetchInfo, fetchSnapshot } from './api.js';
import { byId, inputById, setText } from './dom.js';
import { ExplanationPanel } from './explanation.js';
import { History } from './history.js';
import { LevelMap } from './map.js';
import { Meters } from './meters.js';
import { Plot } from './plot.js';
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
    /** @type {Pair} */
    this.pair = { observer: null, target: null };
    this.map = new LevelMap(this.pair, (id, asTarget) => this.pick(id, asTarget));
    this.meters = new Meters((id) => this.pick(id, false), () => this.show());
    this.panel = new ExplanationPanel((id) => this.pick(id, true));
    this.timeline = new Timeline(info.times_s, () => this.drawPlot());
    this.plot = new Plot(this.timeline);
    this.history = new History();
    /** The request whose answer is on show: a paused recording need not repeat it. */
    this.shownRequest = '';
    this.seeking = false;

    document.title = `${info.title} · Percept`;
    setText(byId('title'), info.title);
    byId('fit').addEventListener('click', () => this.map.fit());
    byId('slice').addEventListener('input', () => this.cutAt(inputById('slice').valueAsNumber));
    byId('follow').addEventListener('change', () => this.show());
    addEventListener('resize', () => this.drawPlot());
    addEventListener('keydown', (event) => this.onKey(event));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || target.matches('#filter, select')) return;
    const frames = event.shiftKey ? 30 : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      ' ': () => this.timeline.toggle(),
      'ArrowLeft': () => this.timeline.jump(this.timeline.frame - frames),
      'ArrowRight': () => this.timeline.jump(this.timeline.frame + frames),
      '[': () => this.cutAt(this.map.slice - 0.25),
      ']': () => this.cutAt(this.map.slice + 0.25),
      'f': () => this.map.fit(),
      'Escape': () => this.pick(null, false),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {number} height */
  cutAt(height) {
    inputById('follow').checked = false;
    this.map.slice = height;
    this.show();
  }

  /** @param {string|null} id @param {boolean} asTarget */
  pick(id, asTarget) {
    const { pair, map } = this;
    const observer = map.world?.observer(id);
    if (id === null || (observer && !(asTarget && pair.observer))) {
      // A target chosen first stays, to ask the same question of one guard after another.
      const target = id === null || id === pair.target ? null : pair.target;
      Object.assign(pair, { observer: id, target });
      if (observer) map.bringIntoView(observer.at);
      this.history.restart(id);
      this.history.load(this.info.times_s?.length ?? 0, () => this.drawPlot()).catch(showError);
    } else if (id !== pair.observer) {
      pair.target = id;
    }
    map.explanation = null;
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

  show() {
    const { world } = this.map;
    if (!world) return;
    const { observers, time_s: timeS } = world.snapshot;
    setText(byId('clock'), `${timeS.toFixed(2)} s`);
    setText(byId('counts'), `${this.info.times_s ? 'recording' : 'live'} · ` +
      `observers ${observers.length} · entities ${world.entities.length}`);
    this.showSlice(world);
    this.map.redraw();
    this.meters.show(world, this.pair);
    this.panel.show(world, this.pair, this.map.explanation);
    this.drawPlot();
  }

  /** @param {World} world @param {number} frame */
  async explain(world, frame) {
    const { pair } = this;
    const observer = world.observer(pair.observer);
    if (!observer) return null;
    if (pair.target === null) pair.target = world.likelyTargets(observer, 1)[0] ?? null;
    if (pair.target !== '0' && !world.entity(pair.target)) return null;
    const asked = JSON.stringify(pair);
    // In a live world, either of the two may have gone since the snapshot.
    const facts = await fetchExplanation(frame, pair).catch(() => null);
    return asked === JSON.stringify(pair) ? facts : null;
  }

  /** @param {World} world @param {Facts|null} explanation */
  accept(world, explanation) {
    const { map, info } = this;
    const { omitted, time_s: timeS } = world.snapshot;
    const wasEmpty = !map.world?.entities.length;
    Object.assign(map, { world, explanation });
    if (!map.steered && wasEmpty) map.fit();
    const beliefs = world.observer(this.pair.observer)?.beliefs ?? [];
    if (!info.times_s) this.history.addLive(timeS, beliefs);
    const warnings = [info.warning, map.meshes.warning, omitted && `${omitted} things not drawn`];
    setText(byId('status'), warnings.filter(Boolean).join('; '));
    this.show();
  }

  async refresh() {
    // Playing on while the server catches up would leave it chasing a frame that it never shows.
    if (!this.seeking) this.timeline.tick();
    const { frame } = this.timeline;
    const fans = this.map.wantedFans();
    const request = JSON.stringify([frame, this.pair, fans]);
    if (this.info.times_s && request === this.shownRequest) return;
    const snapshot = await fetchSnapshot(frame, this.pair.observer, fans);
    this.seeking = !snapshot;
    if (!snapshot) {
      this.shownRequest = '';
      setText(byId('status'), 'seeking…');
      return;
    }
    const world = new World(snapshot);
    await this.map.meshes.update(snapshot.occluders);
    this.accept(world, await this.explain(world, frame));
    this.shownRequest = request;
  }

  async run() {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const interval = sleep(this.info.times_s ? RECORDING_INTERVAL_MS : LIVE_INTERVAL_MS);
      await this.refresh().then(() => interval, (error) => {
        showError(error);
        return sleep(RETRY_MS);
      });
    }
  }
}

fetchInfo().then((info) => new Page(info).run()).catch(showError);
