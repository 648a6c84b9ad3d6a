// The panel that says why: a card for the belief and each sense, which opens to all its numbers.

import { byId, element, setText } from './dom.js';
import { spaced } from './meters.js';
import { COLOUR, colourOf } from './palette.js';

const TARGETS_MOST = 30;

/** @param {unknown} value @returns {string|null} null if it takes more than a line */
function inOneLine(value) {
  if (typeof value === 'number') return `${Number(value.toFixed(3))}`;
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (value === null || typeof value !== 'object') return `${value ?? '–'}`;
  const flat = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return flat ? value.map(inOneLine).join(', ') : null;
}

/** @param {Facts} facts @returns {HTMLElement} */
function tree(facts) {
  const rows = Object.entries(facts).flatMap(([key, value]) => {
    if (['text', 'senses', 'causes'].includes(key)) return [];
    const name = element('span', 'quiet', Array.isArray(facts) ? `${Number(key) + 1}` : key);
    const line = inOneLine(value);
    if (line === null) return [name, tree(value)];
    return [element('div', 'fact', name, element('span', '', line))];
  });
  return element('div', 'facts', ...rows);
}

class Card {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.verdict = element('span', '');
    this.text = element('p', '');
    this.body = element('div', '');
    this.details = /** @type {HTMLDetailsElement} */ (element('details', 'card',
      element('summary', '', element('b', '', name), this.verdict, this.text), this.body));
    this.details.addEventListener('toggle', () => this.showNumbers());
    /** @type {Facts} */
    this.facts = {};
  }

  /** @param {Facts} facts @param {string} verdict @param {string} colour */
  show(facts, verdict, colour) {
    setText(this.verdict, verdict);
    setText(this.text, (facts.text ?? '').replace(`${this.name}: `, ''));
    this.verdict.style.color = colour;
    this.details.style.borderColor = colour;
    if (JSON.stringify(facts) === JSON.stringify(this.facts)) return;
    this.facts = facts;
    this.showNumbers();
  }

  showNumbers() {
    if (this.details.open) this.body.replaceChildren(tree(this.facts));
  }
}

export class ExplanationPanel {
  /** @param {(id: string) => void} onTarget */
  constructor(onTarget) {
    this.targets = /** @type {HTMLSelectElement} */ (byId('target'));
    this.targets.addEventListener('change', () => {
      onTarget(this.targets.value);
      this.targets.blur();
    });
    /**
     * Kept from frame to frame, so that an open card stays open.
     * @type {Map<string, Card>}
     */
    this.cards = new Map();
  }

  /**
   * @param {import('./world.js').World} world @param {Pair} pair @param {Facts|null} facts
   * @param {string} absence why there is nothing to explain, or empty
   */
  show(world, pair, facts, absence) {
    const observer = world.observer(pair.observer);
    setText(byId('absence'), absence);
    byId('hint').hidden = Boolean(observer || absence);
    byId('pair').hidden = !observer;
    if (!observer) return;
    const alert = observer.alert ? ` · alert ${observer.alert.toFixed(2)}` : '';
    setText(byId('observer'), world.nameOf(observer.id));
    setText(byId('profile'),
      `${observer.profile} · id ${observer.id} · team ${observer.team}${alert}`);
    if (document.activeElement !== this.targets) this.listTargets(world, observer, pair.target);
    this.showCards(observer, facts);
  }

  /**
   * @param {import('./world.js').World} world
   * @param {Observer} observer
   * @param {string|null} target
   */
  listTargets(world, observer, target) {
    const ids = world.likelyTargets(observer, TARGETS_MOST);
    if (target !== null && !ids.includes(target)) ids.unshift(target);
    this.targets.replaceChildren(
      ...ids.map((id) => new Option(world.nameOf(id), id, false, id === target)));
  }

  /** @param {Observer} observer @param {Facts|null} facts */
  showCards(observer, facts) {
    for (const card of this.cards.values()) card.details.hidden = true;
    /** @type {string[]} */
    const causes = (facts?.causes ?? []).map((/** @type {Facts} */ cause) => cause.text);
    byId('why').hidden = causes.length === 0;
    setText(byId('causes'), causes.join('\n'));
    if (!facts) return;
    this.card('belief', 'belief')
      .show(facts, `${facts.state} · ${facts.confidence.toFixed(2)}`, colourOf(observer));
    for (const [name, sense] of Object.entries(facts.senses ?? {})) {
      const verdict = sense.sensed ? 'sensed' : spaced(sense.reason ?? '');
      this.card(`sense ${name}`, name)
        .show(sense, verdict, sense.sensed ? COLOUR.clear : COLOUR.quiet);
    }
  }

  /** @param {string} key @param {string} name */
  card(key, name) {
    let card = this.cards.get(key);
    if (!card) {
      card = new Card(name);
      this.cards.set(key, card);
      byId('explanation').append(card.details);
    }
    card.details.hidden = false;
    return card;
  }
}
