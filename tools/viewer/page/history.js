// The selected observer's confidences over time: the whole of a recording, which the server works
// through, or the last half minute of a live world.

import { fetchHistory } from './api.js';

export const LIVE_SPAN_S = 30;

export class History {
  constructor() {
    /** @type {string|null} */
    this.observer = null;
    /** @type {Sample[]} */
    this.samples = [];
  }

  /** @param {string|null} observer */
  restart(observer) {
    this.observer = observer;
    this.samples = [];
  }

  /**
   * Stops early after a restart.
   * @param {number} frameCount @param {() => void} onProgress
   */
  async load(frameCount, onProgress) {
    const { observer, samples } = this;
    for (let from = 1; observer && from <= frameCount && samples === this.samples;) {
      const part = await fetchHistory(observer, from);
      samples.push(...part.samples);
      from = part.next;
      onProgress();
    }
  }

  /** @param {number} timeS @param {Belief[]} beliefs */
  addLive(timeS, beliefs) {
    const kept = this.samples.filter(({ x }) => x < timeS && x >= timeS - LIVE_SPAN_S);
    const confidences = Object.fromEntries(beliefs.map((b) => [b.target, b.confidence]));
    this.samples = [...kept, { x: timeS, confidences }];
  }
}
