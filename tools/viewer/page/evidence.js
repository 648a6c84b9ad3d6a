// Draws the explanation on the map: each line of sight that was tried, and the route of a sound.

import { COLOUR } from './palette.js';
import { distance } from './world.js';

/** @typedef {import('./pen.js').Pen} Pen */

/** @param {Vec} from @param {Vec} to @param {number} metres */
function along(from, to, metres) {
  const share = metres / (distance(from, to) || 1);
  return /** @type {Vec} */ (from.map((value, axis) => value + share * (to[axis] - value)));
}

/** @param {Pen} pen @param {Vec} eye @param {Vec} end @param {Facts} point */
function drawRay(pen, eye, end, point) {
  if (!point.reason) {
    pen.begin().line([eye, end]).stroke(COLOUR.clear, { width: 2 });
  } else if (!point.blocker) {
    pen.begin().line([eye, end]).stroke(COLOUR.quiet, { alpha: 0.4, dash: [2, 5] });
  } else {
    const hit = along(eye, end, point.blocker_distance_m);
    pen.begin().line([hit, end]).stroke(COLOUR.blocked, { alpha: 0.4, dash: [2, 5] });
    pen.begin().line([eye, hit]).cross(hit, 5).stroke(COLOUR.blocked, { width: 2 });
    pen.label(hit, point.blocker, COLOUR.blocked, 4, -16);
  }
}

/**
 * @param {Pen} pen @param {import('./world.js').World} world @param {Observer} observer
 * @param {Facts} facts
 */
export function drawExplanation(pen, world, observer, facts) {
  for (const point of facts.senses?.sight?.points ?? []) {
    drawRay(pen, observer.eye, world.fromGame(point.position), point);
  }
  const { route, sensed } = facts.senses?.hearing ?? {};
  if (!route) return;
  pen.begin().line(route.map((/** @type {Vec} */ point) => world.fromGame(point)))
    .stroke(COLOUR.sound, { alpha: sensed ? 0.9 : 0.35, width: 1.5, dash: [2, 3] });
}
