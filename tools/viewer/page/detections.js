// The list of who detected whom, and when: in the whole of a recording, which the server works
// through, or since the page began to watch a live world.

import { fetchDetections } from './api.js';
import { byId, element, setText } from './dom.js';

const ROWS_MOST = 200;
const LIVE_KEPT_MOST = 2000;

/** @param {Belief} belief */
const isDetected = ({ state, clue }) => !clue && (state === 'detected' || state === 'tracked');

export class Detections {
  /** @param {(detection: Detection) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
    /** @type {Detection[]} */
    this.all = [];
    this.omitted = 0;
    /**
     * The pairs that were detected in the last live snapshot.
     * @type {Set<string>}
     */
    this.current = new Set();
    this.shownKey = '';
  }

  clear() {
    this.all = [];
    this.current.clear();
  }

  /** @param {() => void} onProgress */
  async load(onProgress) {
    for (let done = false; !done;) {
      const part = await fetchDetections(this.all.length);
      this.all.push(...part.detections);
      ({ done, omitted: this.omitted } = part);
      onProgress();
    }
  }

  /** @param {import('./world.js').World} world */
  addLive(world) {
    const before = this.current;
    this.current = new Set();
    for (const { id, beliefs } of world.snapshot.observers) {
      for (const { target, cause } of beliefs.filter(isDetected)) {
        const pair = `${id} ${target}`;
        this.current.add(pair);
        if (before.has(pair)) continue;
        this.all.unshift({ frame: 0, time_s: world.snapshot.time_s, observer: id, target,
          observer_name: world.nameOf(id), target_name: world.nameOf(target), cause: cause ?? '' });
      }
    }
    this.all.length = Math.min(this.all.length, LIVE_KEPT_MOST);
  }

  /** @param {Detection} detection */
  row(detection) {
    const observer = detection.observer_name || `#${detection.observer}`;
    const target = detection.target_name || `#${detection.target}`;
    const button = element('button', 'entry',
      element('span', 'quiet', `${detection.time_s.toFixed(1)} s`),
      element('span', '', `${observer} → ${target}`),
      element('span', 'quiet', detection.cause));
    button.addEventListener('click', () => this.onPick(detection));
    return button;
  }

  /** @param {string} wanted the search box's text, in lower case */
  show(wanted) {
    const key = JSON.stringify([wanted, this.all.length, this.all[0]]);
    if (key === this.shownKey) return;
    this.shownKey = key;
    const matching = this.all.filter((d) => d.observer === wanted || d.target === wanted ||
      `${d.observer_name}\n${d.target_name}\n${d.cause}`.toLowerCase().includes(wanted));
    const more = Math.max(0, matching.length - ROWS_MOST) + this.omitted;
    setText(byId('detections-count'), `${this.all.length + this.omitted}`);
    byId('detections').replaceChildren(
      ...matching.slice(0, ROWS_MOST).map((detection) => this.row(detection)),
      element('p', 'quiet', more > 0 ? `and ${more} more: search to narrow them` : ''));
  }
}
