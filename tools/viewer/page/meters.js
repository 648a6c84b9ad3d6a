// The list of observers, each with a meter for its most pressing belief.

import { byId, element, inputById, setText } from './dom.js';
import { COVERAGE_BANDS } from './ground.js';
import { AWARENESS, COLOUR, colourOf } from './palette.js';

const ROWS_MOST = 40;
const LEVELS = Object.keys(AWARENESS);

/** @param {Observer} observer */
const urgency = ({ awareness, beliefs }) =>
  LEVELS.indexOf(awareness) + (beliefs[0]?.confidence ?? 0) / 2;

/** @param {string} name */
export const spaced = (name) => name.replace(/_/g, ' ');

/** @param {string[]} entry its mark, its text and the mark's colour */
function legendEntry([mark, text, colour]) {
  const key = element('b', '', mark);
  key.style.color = colour;
  return element('span', '', key, text);
}

function drawLegend() {
  const entries = [
    ...LEVELS.map((level) => ['●', spaced(level), AWARENESS[level]]),
    ['●', 'no profile', COLOUR.entity],
    ['◇', 'believed at', COLOUR.belief],
    ['◎', 'sound', COLOUR.sound],
    ['—', 'report', COLOUR.report],
    ['—', 'hit', COLOUR.hit],
    ['◇', 'clue', COLOUR.clue],
    ['●', 'light', COLOUR.light],
    ['·', 'trail', COLOUR.trail],
    ['■', 'may be here', COLOUR.search],
  ];
  byId('legend').append(...entries.map(legendEntry));
  const bands = COVERAGE_BANDS.map(([most, colour]) =>
    ['■', most < Infinity ? `within ${most} s` : 'later', colour]);
  byId('coverage-legend').append('Detected:',
    ...[...bands, ['■', 'never', COLOUR.blind]].map(legendEntry));
}

/** @param {Observer} observer */
function conditionOf({ down, dormant, awareness }) {
  if (down) return 'down';
  return dormant ? 'dormant' : spaced(awareness);
}

class Row {
  /** @param {(id: string) => void} onPick */
  constructor(onPick) {
    this.id = '';
    this.name = element('span', '');
    this.level = element('span', '');
    this.fill = element('div', '');
    this.about = element('span', 'quiet');
    this.button = element('button', 'meter',
      this.name, this.level, element('div', 'bar', this.fill), this.about);
    this.button.addEventListener('click', () => onPick(this.id));
  }

  /** @param {import('./world.js').World} world @param {Observer} observer @param {Pair} pair */
  show(world, observer, pair) {
    const [belief] = observer.beliefs;
    this.id = observer.id;
    this.button.setAttribute('aria-pressed', `${observer.id === pair.observer}`);
    setText(this.name, world.nameOf(observer.id));
    setText(this.level, conditionOf(observer));
    setText(this.about, belief ?
      `${belief.confidence.toFixed(2)} · ${belief.state} · ${world.nameOf(belief.target)}` :
      'believes nothing');
    this.level.style.color = colourOf(observer);
    this.fill.style.background = colourOf(observer);
    this.fill.style.transform = `scaleX(${belief?.confidence ?? 0})`;
  }
}

export class Meters {
  /** @param {(id: string) => void} onPick @param {() => void} onFilter */
  constructor(onPick, onFilter) {
    this.rows = Array.from({ length: ROWS_MOST }, () => new Row(onPick));
    this.filter = inputById('filter');
    this.filter.addEventListener('input', () => {
      this.held = false;
      onFilter();
    });
    /** Rows keep their order under the pointer, so that a click lands where it was aimed. */
    this.held = false;
    this.list = byId('meters');
    this.list.addEventListener('pointerenter', () => (this.held = true));
    this.list.addEventListener('pointerleave', () => (this.held = false));
    drawLegend();
  }

  /**
   * Gives the ids of the observers that have a row.
   * @param {import('./world.js').World} world @param {Pair} pair
   */
  show(world, pair) {
    const wanted = this.filter.value.trim().toLowerCase();
    const matching = world.snapshot.observers
      .filter(({ id }) => id === wanted || world.nameOf(id).toLowerCase().includes(wanted))
      .sort((a, b) => urgency(b) - urgency(a));
    if (this.held) {
      const places = new Map(this.rows.map((row, place) => [row.id, place]));
      matching.sort((a, b) => (places.get(a.id) ?? ROWS_MOST) - (places.get(b.id) ?? ROWS_MOST));
    }
    this.rows.forEach((row, place) => {
      if (place < matching.length) {
        row.show(world, matching[place], pair);
        if (!row.button.isConnected) this.list.append(row.button);
      } else {
        row.id = '';
        row.button.remove();
      }
    });
    const more = matching.length - ROWS_MOST;
    setText(byId('meters-more'), more > 0 ? `and ${more} more` : '');
    return new Set(this.rows.map((row) => row.id));
  }
}
