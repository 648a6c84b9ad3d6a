/**
 * In rising order.
 * @type {Record<string, string>}
 */
export const AWARENESS = {
  unaware: '#5fd3a2',
  peripheral: '#c4dd6a',
  suspicious: '#ffd043',
  alerted: '#ff9440',
  fully_aware: '#ff5468',
};

export const COLOUR = {
  void: '#0c0f15',
  wall: '#c3cede',
  solid: '#66748a',
  glass: '#8fd8ea',
  text: '#e3e8f0',
  quiet: '#93a0b4',
  grid: '#2e3848',
  entity: '#6cc7ff',
  belief: '#ffffff',
  sound: '#cf9bff',
  clear: '#5fd3a2',
  blocked: '#ff5468',
  dormant: '#66748a',
  report: '#38e0e0',
  hit: '#ff3df0',
  trail: '#c89b6a',
  light: '#ffe9a8',
  clue: '#ffb000',
  walkable: '#4f9dff',
  search: '#ff7ab8',
  blind: '#2b6cff',
};

/** @param {Observer} observer */
export const colourOf = (observer) =>
  observer.dormant || observer.down ? COLOUR.dormant : AWARENESS[observer.awareness];
