// The geometry of occluders.

const RING_POINTS = 12;

/** @param {Occluder} occluder @param {Vec} local @returns {Vec} */
export function place({ center, size, rotation: [qx, qy, qz, qw] }, local) {
  const x = local[0] * size[0];
  const y = local[1] * size[1];
  const z = local[2] * size[2];
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  return [
    center[0] + x + qw * tx + qy * tz - qz * ty,
    center[1] + y + qw * ty + qz * tx - qx * tz,
    center[2] + z + qw * tz + qx * ty - qy * tx,
  ];
}

/**
 * Corner i lies on the high side of the axes whose bits are set in i.
 * @param {Occluder} box
 */
function boxCorners(box) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    place(box, [(i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5]));
}

/**
 * Rings of points round a capsule or a cylinder.
 * @param {Occluder} occluder
 * @returns {Vec[]}
 */
function roundCorners({ kind, radius_m: radius, height_m: height = 0 }) {
  const isCapsule = kind === 'capsule';
  const half = Math.max(0, height / 2 - (isCapsule ? radius : 0));
  const latitudes = isCapsule ? [0, 0.5, 1, Math.PI / 2] : [0];
  return latitudes.flatMap((latitude) => Array.from({ length: 2 * RING_POINTS }, (_, i) => {
    const turn = 2 * Math.PI * i / RING_POINTS;
    const across = radius * Math.cos(latitude);
    const up = (i < RING_POINTS ? 1 : -1) * (half + radius * Math.sin(latitude));
    return /** @type {Vec} */ ([across * Math.cos(turn), up, across * Math.sin(turn)]);
  }));
}

/**
 * Points in the world whose convex hull is the solid, or nearly. Not for a sphere or a mesh.
 * @param {Occluder} solid
 */
export function solidCorners(solid) {
  if (solid.kind === 'box') return boxCorners(solid);
  return (solid.points ?? roundCorners(solid)).map((point) => place(solid, point));
}

/**
 * The outline, seen from above, of a set of points.
 * @param {Vec[]} points
 */
export function outline(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  /** @param {Vec[]} run */
  const half = (run) => {
    /** @type {Vec[]} */
    const kept = [];
    for (const c of run) {
      while (kept.length > 1) {
        const [a, b] = kept.slice(-2);
        if ((b[0] - a[0]) * (c[2] - a[2]) > (b[2] - a[2]) * (c[0] - a[0])) break;
        kept.pop();
      }
      kept.push(c);
    }
    return kept.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

/**
 * Where the lines between a convex solid's corners cross a height. Their outline is its section.
 * @param {Vec[]} corners @param {number} y
 */
export function solidSection(corners, y) {
  const above = corners.filter((corner) => corner[1] >= y);
  return corners.filter((corner) => corner[1] < y).flatMap((a) => above.map((b) => {
    const share = (y - a[1]) / (b[1] - a[1]);
    return /** @type {Vec} */ ([a[0] + share * (b[0] - a[0]), y, a[2] + share * (b[2] - a[2])]);
  }));
}

/**
 * How far a solid may reach from its `center`.
 * @param {Occluder} solid
 */
export function solidReach({ radius_m: radius, height_m: height = 0, size, points }) {
  if (!points) return radius + (height + Math.hypot(...size)) / 2;
  return Math.max(...points.map((p) => Math.hypot(p[0] * size[0], p[1] * size[1], p[2] * size[2])));
}

/** @param {Iterable<Vec>} points @returns {Bounds} */
export function boundsOf(points) {
  /** @type {Bounds} */
  const bounds = { least: [Infinity, Infinity, Infinity], most: [-Infinity, -Infinity, -Infinity] };
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      bounds.least[axis] = Math.min(bounds.least[axis], point[axis]);
      bounds.most[axis] = Math.max(bounds.most[axis], point[axis]);
    }
  }
  return bounds.least[0] <= bounds.most[0] ? bounds : { least: [0, 0, 0], most: [0, 0, 0] };
}

/**
 * The corners of a mesh's bounds, where an occluder puts it.
 * @param {Occluder} occluder @param {Bounds} bounds
 */
export function placeBounds(occluder, { least, most }) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    place(occluder, [(i & 1 ? most : least)[0], (i & 2 ? most : least)[1],
      (i & 4 ? most : least)[2]]));
}
