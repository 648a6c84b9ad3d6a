// What the search box finds besides the meters: entities with no profile, those that a snapshot
// had no room for, and those that a recording only has at another time.

import { fetchSearch } from './api.js';
import { byId, element } from './dom.js';

export class Finder {
  /** @param {(found: Found) => void} onPick @param {() => void} onChange */
  constructor(onPick, onChange) {
    this.onPick = onPick;
    this.onChange = onChange;
    this.text = '';
    /** @type {Found[]} */
    this.found = [];
    this.shownKey = '';
  }

  /** @param {string} text */
  async search(text) {
    this.text = text;
    const found = text ? await fetchSearch(text) : [];
    if (text !== this.text) return;
    this.found = found;
    this.onChange();
  }

  /** @param {import('./world.js').World} world @param {Set<string>} metered ids that have a row */
  show(world, metered) {
    const rows = this.found.filter(({ id }) => !metered.has(id))
      .map((found) => ({ found, isAway: found.frame > 0 && !world.entity(found.id) }));
    const key = JSON.stringify(rows);
    if (key === this.shownKey) return;
    this.shownKey = key;
    byId('found').replaceChildren(...rows.map(({ found, isAway }) => {
      const button = element('button', 'entry', element('span', 'quiet', `#${found.id}`),
        element('span', '', found.name), element('span', 'quiet', isAway ? 'at another time' : ''));
      button.addEventListener('click', () => this.onPick(found));
      return button;
    }));
  }
}
