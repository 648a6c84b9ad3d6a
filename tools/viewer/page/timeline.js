// Where in time the page is. A recording is addressed by frame, counted from 1, since its clock can
// go back after a restore; a live world is always at its present.

import { byId, inputById, setText } from './dom.js';

export class Timeline {
  /** @param {number[]|undefined} times of a recording's frames @param {() => void} onMove */
  constructor(times, onMove) {
    this.times = times;
    this.onMove = onMove;
    this.frame = 1;
    this.playing = true;
    this.lastTickMs = performance.now();
    /** Game time that has passed, but not enough of it for the next frame. */
    this.spareS = 0;

    const scrubber = inputById('scrubber');
    scrubber.max = `${times?.length ?? 1}`;
    scrubber.addEventListener('input', () => this.jump(scrubber.valueAsNumber));
    byId('play').addEventListener('click', () => this.toggle());
    byId('back').addEventListener('click', () => this.jump(this.frame - 1));
    byId('forward').addEventListener('click', () => this.jump(this.frame + 1));
    for (const id of ['scrubber', 'back', 'forward', 'speed', 'play']) byId(id).hidden = !times;
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.lastTickMs = performance.now();
    this.spareS = 0;
    setText(byId('play'), playing ? 'Pause' : 'Play');
  }

  toggle() {
    if (!this.times) return;
    if (!this.playing && this.frame === this.times.length) this.frame = 1;
    this.setPlaying(!this.playing);
    this.onMove();
  }

  /** @param {number} frame */
  jump(frame) {
    if (!this.times) return;
    this.frame = Math.min(this.times.length, Math.max(1, frame));
    inputById('scrubber').valueAsNumber = this.frame;
    this.setPlaying(false);
    this.onMove();
  }

  /** Moves on by the time that has passed; a recording too heavy to keep up plays slower. */
  tick() {
    const { times } = this;
    if (!times || !this.playing) return;
    const now = performance.now();
    const passedS = Math.min(0.25, (now - this.lastTickMs) / 1000);
    this.spareS += passedS * Number(inputById('speed').value);
    this.lastTickMs = now;
    for (; this.frame < times.length; this.frame++) {
      const gap = Math.min(1, Math.max(0, times[this.frame] - times[this.frame - 1]));
      if (gap > this.spareS) break;
      this.spareS -= gap;
    }
    inputById('scrubber').valueAsNumber = this.frame;
    if (this.frame === times.length) this.setPlaying(false);
  }
}
