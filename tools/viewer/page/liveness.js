// Whether a live world is really running: its host may have paused, crashed or finished.

import { fetchStanding } from './api.js';

const ASK_INTERVAL_MS = 400;
const PAUSED_AFTER_MS = 1500;

const NOTICES = {
  'live': '',
  'paused': 'The game is paused: its host sends no frames.',
  'no host': 'The world has no host: the game has crashed or lost its connection.',
  'ended': 'The world has ended. This is its last picture.',
};

export class Liveness {
  constructor() {
    /** @type {keyof typeof NOTICES} */
    this.state = 'live';
    this.title = '';
    this.match = '';
    this.frames = -1;
    this.cause = '';
    this.askedMs = -Infinity;
    this.advancedMs = 0;
  }

  get notice() {
    return [NOTICES[this.state], this.cause && `(${this.cause})`].filter(Boolean).join(' ');
  }

  /** Asks if that is due. Gives whether another match has taken the last one's place. */
  async update(force = false) {
    if (!force && performance.now() - this.askedMs < ASK_INTERVAL_MS) return false;
    const standing = await fetchStanding();
    const now = (this.askedMs = performance.now());
    this.cause = standing.ended ?? '';
    if (standing.ended) {
      this.state = 'ended';
      return false;
    }
    const isNewMatch = this.match !== '' && standing.match !== this.match;
    if (standing.frames !== this.frames || isNewMatch) this.advancedMs = now;
    ({ title: this.title, match: this.match, frames: this.frames } = standing);
    if (!standing.has_host) this.state = 'no host';
    else this.state = now - this.advancedMs > PAUSED_AFTER_MS ? 'paused' : 'live';
    return isNewMatch;
  }
}
