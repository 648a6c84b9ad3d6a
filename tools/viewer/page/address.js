// The moment and the selection, kept after the # in the page's address, so that a reload or a
// bookmark comes back to them.

/** Browsers refuse a page that changes its address many times a second. */
const WRITE_INTERVAL_MS = 400;

/** @param {string|null} text */
const digitsOrNull = (text) => (text !== null && /^\d{1,20}$/.test(text) ? text : null);

/** @returns {{frame: number|null, observer: string|null, target: string|null}} */
export function readAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  const frame = digitsOrNull(values.get('frame'));
  return {
    frame: frame === null ? null : Number(frame),
    observer: digitsOrNull(values.get('observer')),
    target: digitsOrNull(values.get('target')),
  };
}

export class AddressWriter {
  constructor() {
    this.wanted = location.hash.slice(1);
    this.timer = 0;
  }

  /** @param {Record<string, string|number|null>} values */
  write(values) {
    const given = Object.entries(values).filter(([, value]) => value !== null);
    this.wanted = `${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`;
    if (!this.timer) this.flush();
  }

  flush() {
    this.timer = 0;
    if (this.wanted === location.hash.slice(1)) return;
    history.replaceState(null, '', `#${this.wanted}`);
    this.timer = setTimeout(() => this.flush(), WRITE_INTERVAL_MS);
  }
}
