// The map's middle layers: what there is to be sensed apart from bodies. Lights, trails, and the
// reports, hits and pulses that came in the last second.

import { CROWD } from './actors.js';
import { COLOUR } from './palette.js';

const FADE_S = 1.2;
const LIGHTS_MOST = 300;
const TRAIL_LEAST_PX = 2;
const INSTANT_STYLES = new Map([
  ['squad', [COLOUR.report, 'report']],
  ['damage', [COLOUR.hit, 'hit']],
]);

/** @typedef {import('./pen.js').Pen} Pen */

/** @param {Pen} pen @param {Light} light @param {Vec} at @param {number} rangeM */
function drawGlow(pen, { facing, half_angle_deg: halfDeg, intensity }, at, rangeM) {
  const rangePx = rangeM * pen.camera.scale;
  // From above, a spot that points mostly up or down lights a circle.
  const isLevel = facing && Math.abs(facing[1]) < 0.7;
  const half = isLevel ? ((halfDeg ?? 180) * Math.PI) / 180 : Math.PI;
  const [x, y] = pen.camera.project(at);
  const glow = pen.context.createRadialGradient(x, y, 0, x, y, rangePx);
  glow.addColorStop(0, `${COLOUR.light}80`);
  glow.addColorStop(0.5, `${COLOUR.light}20`);
  glow.addColorStop(1, `${COLOUR.light}00`);
  pen.begin().wedge(at, rangePx, facing ? Math.atan2(facing[2], facing[0]) : 0, half)
    .fill(glow, Math.min(1, intensity));
}

/**
 * A sun has no place, and is not drawn.
 * @param {Pen} pen @param {Light[]} lights
 */
export function drawLights(pen, lights) {
  const shown = lights.filter(({ at, range_m: range }) => at && pen.camera.shows(at, range));
  for (const light of shown) {
    const at = /** @type {Vec} */ (light.at);
    if (light.enabled && shown.length <= LIGHTS_MOST) drawGlow(pen, light, at, light.range_m ?? 0);
    pen.begin().circle(at, 3);
    if (light.enabled) pen.fill(COLOUR.light);
    else pen.stroke(COLOUR.light, { alpha: 0.5 });
    if (light.name && shown.length <= CROWD) pen.label(at, light.name, COLOUR.light, 0, 13);
  }
}

/** @param {Pen} pen @param {TrailMark[]} marks */
export function drawTrails(pen, marks) {
  for (const { at, radius_m: radius, strength } of marks) {
    if (!pen.camera.shows(at, radius)) continue;
    pen.begin().circle(at, Math.max(TRAIL_LEAST_PX, radius * pen.camera.scale))
      .fill(COLOUR.trail, 0.04 + 0.12 * strength);
    pen.begin().circle(at, TRAIL_LEAST_PX).fill(COLOUR.trail, 0.3 + 0.7 * strength);
  }
}

/** @param {Pen} pen @param {Instant[]} instants @param {Pair} pair */
export function drawInstants(pen, instants, pair) {
  const few = instants.length <= CROWD;
  for (const { age_s: age, sense, observer, from, to } of instants) {
    if (!few && observer !== pair.observer) continue;
    const [colour, word] = INSTANT_STYLES.get(sense) ?? [COLOUR.trail, sense];
    const alpha = age < FADE_S / 2 ? 1 : Math.max(0.2, 2 - (2 * age) / FADE_S);
    pen.begin().line([from, to]).circle(to, 15).stroke(colour, { alpha, width: 3 });
    const middle = /** @type {Vec} */ (from.map((value, axis) => (value + to[axis]) / 2));
    pen.label(middle, word, colour, 2, -11);
  }
}
