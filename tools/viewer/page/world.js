// One snapshot, and the questions that the page asks of it.

/** @param {Vec} a @param {Vec} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** @param {Vec} a @param {Vec} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class World {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.snapshot = snapshot;
    /** @type {Entity[]} */
    this.entities = [...snapshot.observers, ...snapshot.others];
    this.byId = new Map(this.entities.map((entity) => [entity.id, entity]));
  }

  /** @param {string|null} id */
  entity(id) {
    return id === null ? undefined : this.byId.get(id);
  }

  /** @param {string|null} id */
  observer(id) {
    const entity = this.entity(id);
    return entity && 'profile' in entity ? /** @type {Observer} */ (entity) : undefined;
  }

  /** @param {string} id */
  nameOf(id) {
    if (id === '0') return 'something';
    return this.entity(id)?.name || `${this.observer(id)?.profile ?? 'entity'} ${id}`;
  }

  /**
   * What a designer may want explained: what the observer believes in, then the nearest entities,
   * its own team last.
   * @param {Observer} observer @param {number} most
   */
  likelyTargets(observer, most) {
    const nearest = this.entities
      .filter((entity) => entity !== observer)
      .map(({ id, team, at }) => ({
        id,
        ally: Number(team !== 0 && team === observer.team),
        away: distance(at, observer.at),
      }))
      .sort((a, b) => a.ally - b.ally || a.away - b.away);
    const ids = [...observer.beliefs.map((b) => b.target), ...nearest.map((entry) => entry.id)];
    return [...new Set(ids)].slice(0, most);
  }

  /**
   * From glTF metres to the game's own coordinates.
   * @param {Vec} point
   */
  toGame(point) {
    const [x, y, z] = this.snapshot.axes;
    return [0, 1, 2].map((i) => x[i] * point[0] + y[i] * point[1] + z[i] * point[2]);
  }

  /** @param {Vec} point */
  fromGame(point) {
    return /** @type {Vec} */ (this.snapshot.axes.map((a) => dot(a, point) / dot(a, a)));
  }
}
