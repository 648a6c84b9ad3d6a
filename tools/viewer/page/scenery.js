// The map's lower layers: the grid, solids and openings.

import { COLOUR } from './palette.js';
import { outline, solidCorners, solidReach, solidSection } from './shapes.js';

const LABELLED_MOST = 40;
const GRID_LEAST_PX = 48;

/** @typedef {import('./pen.js').Pen} Pen */

/**
 * One, two or five times a power of ten.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
}

/** @param {Pen} pen */
export function drawGrid(pen) {
  const { camera } = pen;
  const step = roundStep(GRID_LEAST_PX / camera.scale);
  const [left, , top] = camera.unproject(0, 0);
  const [right, , bottom] = camera.unproject(camera.width, camera.height);
  pen.begin();
  for (let x = Math.ceil(left / step) * step; x < right; x += step) {
    pen.line([[x, 0, top], [x, 0, bottom]]);
  }
  for (let z = Math.ceil(top / step) * step; z < bottom; z += step) {
    pen.line([[left, 0, z], [right, 0, z]]);
  }
  pen.stroke(COLOUR.text, { alpha: 0.05 });

  const [x, , z] = camera.unproject(16, camera.height - 14);
  pen.begin().line([[x, 0, z], [x + step, 0, z]]).stroke(COLOUR.quiet, { width: 2 });
  pen.label([x + step / 2, 0, z], `${Number(step.toPrecision(1))} m`, COLOUR.quiet, 9, -10);
}

/**
 * Traces the part of the occluder that the slice cuts or, failing that, all of it.
 * @param {Pen} pen
 * @param {Occluder} occluder
 * @param {number} slice
 * @returns {boolean} whether the slice cuts it
 */
function trace(pen, occluder, slice) {
  if (occluder.kind === 'sphere') {
    const squared = occluder.radius_m ** 2 - (slice - occluder.center[1]) ** 2;
    const radius = squared > 0 ? Math.sqrt(squared) : occluder.radius_m;
    pen.circle(occluder.center, radius * pen.camera.scale);
    return squared > 0;
  }
  const corners = solidCorners(occluder);
  const section = solidSection(corners, slice);
  pen.polygon(outline(section.length > 0 ? section : corners));
  return section.length > 0;
}

/** @param {Pen} pen @param {Occluder[]} occluders @param {number} slice */
export function drawOccluders(pen, occluders, slice) {
  const shown = occluders
    .filter((o) => o.kind !== 'mesh')
    .filter((o) => pen.camera.shows(o.center, solidReach(o)))
    .sort((a, b) => a.center[1] - b.center[1]);
  for (const occluder of shown) {
    const cut = trace(pen.begin(), occluder, slice);
    const clear = occluder.sight > 0;
    const edge = clear ? COLOUR.glass : COLOUR.wall;
    if (!cut && occluder.center[1] > slice) pen.stroke(edge, { alpha: 0.2, dash: [1, 3] });
    else if (!occluder.enabled) pen.stroke(edge, { alpha: 0.5, dash: [4, 4] });
    else if (!cut) pen.fill(COLOUR.solid, 0.35).stroke(edge, { alpha: 0.3 });
    else pen.fill(clear ? COLOUR.glass : COLOUR.solid, clear ? 0.2 : 1).stroke(edge);
    if (occluder.name && shown.length <= LABELLED_MOST) {
      pen.label(occluder.center, occluder.name, COLOUR.quiet, 0, -12);
    }
  }
}

/** @param {Pen} pen @param {Vec[]} openings */
export function drawOpenings(pen, openings) {
  pen.begin();
  for (const at of openings) if (pen.camera.shows(at)) pen.circle(at, 3);
  pen.stroke(COLOUR.sound, { alpha: 0.7 });
}
