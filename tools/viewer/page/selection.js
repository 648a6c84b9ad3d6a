// The observer and the target that are explained. Until the user chooses a target the page follows
// whichever matters most, so its own choice never outlasts its reason.

export class Selection {
  constructor() {
    /**
     * What is on show. The other parts of the page hold this very object.
     * @type {Pair}
     */
    this.pair = { observer: null, target: null };
    /** @type {string|null} */
    this.chosenTarget = null;
    /**
     * Of those that have been selected, so that one that has gone can still be named.
     * @type {Map<string, string>}
     */
    this.names = new Map();
  }

  /** @param {string|null} observer @param {string|null} target */
  set(observer, target) {
    this.chosenTarget = target;
    Object.assign(this.pair, { observer, target });
  }

  /**
   * A chosen target stays, to ask the same question of one guard after another.
   * @param {string} id @param {boolean} isObserver @param {boolean} asTarget
   */
  pick(id, isObserver, asTarget) {
    const { pair, chosenTarget } = this;
    if (isObserver && !(asTarget && pair.observer)) {
      this.set(id, id === chosenTarget ? null : chosenTarget);
    } else if (id !== pair.observer) {
      this.set(pair.observer, id);
    }
  }

  /** @param {import('./world.js').World} world */
  follow(world) {
    const { pair } = this;
    const observer = world.observer(pair.observer);
    pair.target = this.chosenTarget ?? (observer && world.likelyTargets(observer, 1)[0]) ?? null;
    for (const id of [pair.observer, this.chosenTarget]) {
      if (id !== null && world.entity(id)) this.names.set(id, world.nameOf(id));
    }
  }

  /**
   * Why there is nothing to explain, if that is because of what was selected.
   * @param {import('./world.js').World} world
   */
  absence(world) {
    const { observer } = this.pair;
    const gone = [observer, this.chosenTarget].find((id) => id && id !== '0' && !world.entity(id));
    if (gone) {
      return `${this.names.get(gone) ?? `Entity ${gone}`} is not in the world at this moment: ` +
        'it has been removed, or has not spawned yet.';
    }
    if (observer && !world.observer(observer)) {
      return `${world.nameOf(observer)} has no profile at this moment.`;
    }
    return observer === null && this.chosenTarget !== null ?
      `${world.nameOf(this.chosenTarget)} is the target. Now click an observer.` : '';
  }
}
