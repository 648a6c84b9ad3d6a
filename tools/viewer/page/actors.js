// The map's upper layers: cones, sounds, beliefs and entities. In a crowd they lose detail, which
// keeps the picture both readable and quick.

import { COLOUR, colourOf } from './palette.js';
import { distance } from './world.js';

/** With more observers than this on the screen, only the selected one has a whole cone. */
export const CROWD = 24;
const LABELLED_MOST = 60;
const LINES_MOST = 200;
/** In a crowd, a cone is this many times as long as its body's radius. */
const STUB_BODIES = 3.5;
const BODY_RADIUS_M = 0.4;
const STOREY_M = 4;
const SOUND_FADE_S = 1.2;

/** @typedef {import('./pen.js').Pen} Pen */
/** @typedef {import('./world.js').World} World */

/** @param {Entity} entity */
const headingOf = ({ facing, look = facing }) => Math.atan2(look[2], look[0]);
/** @param {Observer} observer */
const halfAngleOf = (observer) => ((observer.half_angle_deg || 180) * Math.PI) / 180;
/** @param {Pen} pen */
const bodyPx = (pen) => Math.min(12, Math.max(3, BODY_RADIUS_M * pen.camera.scale));
/** @param {Entity} entity @param {number} slice */
const onStorey = ({ at }, slice) => at[1] <= slice && at[1] > slice - STOREY_M;

/** @param {Observer} observer */
const sees = ({ dormant, down, range_m: range }) => !dormant && !down && range > 0;

/** @param {Pen} pen @param {Observer} observer @param {number} emphasis */
function drawCone(pen, observer, emphasis) {
  const { eye, fan } = observer;
  const colour = colourOf(observer);
  const rangePx = observer.range_m * pen.camera.scale;
  const half = halfAngleOf(observer);
  pen.begin().wedge(eye, rangePx, headingOf(observer), half);
  if (fan) {
    /** @type {Vec[]} */
    const points = half < Math.PI ? [eye] : [];
    for (let i = 0; i < fan.length; i += 2) points.push([fan[i], eye[1], fan[i + 1]]);
    if (emphasis === 1) pen.stroke(colour, { alpha: 0.3, dash: [3, 5] });
    pen.begin().polygon(points);
  }
  const [x, y] = pen.camera.project(eye);
  const fading = pen.context.createRadialGradient(x, y, 0, x, y, rangePx);
  fading.addColorStop(0, `${colour}70`);
  fading.addColorStop(1, `${colour}14`);
  pen.fill(fading, emphasis).stroke(colour, { alpha: 0.5 * emphasis });
}

/**
 * @param {Pen} pen
 * @param {Observer[]} shown
 * @param {Observer|undefined} selected
 * @param {number} slice
 */
export function drawCones(pen, shown, selected, slice) {
  const seeing = shown.filter((o) => o !== selected && sees(o));
  for (const observer of seeing) {
    const near = onStorey(observer, slice);
    if (shown.length <= CROWD) {
      drawCone(pen, observer, near ? 0.6 : 0.2);
    } else if (near) {
      const radiusPx = Math.min(observer.range_m * pen.camera.scale, STUB_BODIES * bodyPx(pen));
      pen.begin().wedge(observer.at, radiusPx, headingOf(observer), halfAngleOf(observer))
        .fill(colourOf(observer), 0.25);
    }
  }
  if (selected && sees(selected)) drawCone(pen, selected, 1);
}

/** @param {Pen} pen @param {Sound[]} sounds @param {Pair} pair */
export function drawSounds(pen, sounds, pair) {
  for (const { age_s: age, listener, level_db: level, route } of sounds) {
    const alpha = Math.max(0.15, 1 - age / SOUND_FADE_S);
    const text = `${level.toFixed(0)} dB`;
    const few = sounds.length <= CROWD;
    if (listener === '0') {
      pen.begin().circle(route[0], 3).circle(route[0], 10 + 26 * age)
        .stroke(COLOUR.sound, { alpha, width: 1.5 });
      if (few) pen.label(route[0], text, COLOUR.sound, 2, 22);
    } else if (sounds.length <= LINES_MOST || listener === pair.observer) {
      pen.begin().line(route).stroke(COLOUR.sound, { alpha, width: 1.5, dash: [2, 3] });
      if (few) pen.label(route[route.length - 1], text, COLOUR.sound, 2, 22);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Observer} observer
 * @param {Belief} belief
 * @param {boolean} detailed
 */
function drawBelief(pen, world, observer, belief, detailed) {
  const colour = belief.clue ? COLOUR.clue : colourOf(observer);
  const alpha = 0.3 + 0.6 * belief.confidence;
  pen.begin().line([observer.at, belief.position])
    .stroke(colour, { alpha, dash: belief.seen || !detailed ? [] : [6, 4] });
  if (!detailed) return;
  pen.begin().diamond(belief.position, bodyPx(pen) + 4).stroke(colour, { width: 1.5 });
  const truth = world.entity(belief.target)?.at;
  if (truth && distance(truth, belief.position) < 2 * BODY_RADIUS_M) return;
  if (truth) {
    pen.begin().line([belief.position, truth]).stroke(COLOUR.belief, { alpha: 0.4, dash: [1, 4] });
  }
  pen.label(belief.position, `${world.nameOf(belief.target)}?`, colour, 1, -bodyPx(pen) - 13);
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Observer[]} shown
 * @param {Observer|undefined} selected
 */
export function drawBeliefs(pen, world, shown, selected) {
  const few = shown.length <= CROWD;
  const lines = shown
    .filter((observer) => observer !== selected)
    .flatMap((observer) => observer.beliefs.slice(0, few ? undefined : 1)
      .filter((belief) => belief.state !== 'undetected')
      .map((belief) => ({ observer, belief })))
    .sort((a, b) => b.belief.confidence - a.belief.confidence)
    .slice(0, LINES_MOST);
  for (const { observer, belief } of lines) drawBelief(pen, world, observer, belief, few);
  for (const belief of selected?.beliefs ?? []) {
    drawBelief(pen, world, /** @type {Observer} */ (selected), belief, true);
  }
}

/** @param {Pen} pen @param {Entity} entity @param {number} radius @param {number} alpha */
function drawCondition(pen, { at, down, clue, disguise_team: disguise }, radius, alpha) {
  if (down) pen.begin().cross(at, radius).stroke(COLOUR.text, { alpha, width: 2 });
  if (clue) pen.begin().diamond(at, radius + 8).stroke(COLOUR.clue, { alpha, width: 3 });
  if (disguise !== undefined) {
    pen.begin().circle(at, radius + 6).stroke(COLOUR.entity, { alpha, width: 1.5, dash: [3, 3] });
  }
}

/** @param {Pen} pen @param {World} world @param {Pair} pair @param {number} slice */
export function drawEntities(pen, world, pair, slice) {
  const shown = world.entities.filter((entity) => pen.camera.shows(entity.at, 1));
  const few = shown.length <= LABELLED_MOST;
  const radius = bodyPx(pen);
  for (const entity of shown) {
    const observer = world.observer(entity.id);
    const colour = observer ? colourOf(observer) : COLOUR.entity;
    const chosen = entity.id === pair.observer || entity.id === pair.target;
    const alpha = chosen || onStorey(entity, slice) ? 1 : 0.35;
    pen.begin().circle(entity.at, radius).fill(colour, alpha);
    if (few) {
      pen.stroke(COLOUR.void, { alpha, width: 1.5 });
      pen.begin().wedge(entity.at, radius, headingOf(entity), 0.45).fill(COLOUR.void, 0.6 * alpha);
    }
    drawCondition(pen, entity, radius, alpha);
    if (chosen) pen.begin().circle(entity.at, radius + 3).stroke(COLOUR.belief, { width: 1.5 });
    if (chosen || few) {
      pen.label(entity.at, world.nameOf(entity.id), COLOUR.text, chosen ? 5 : 3, -radius - 13);
    }
  }
}
