// The geometry of occluders.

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
export function boxCorners(box) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    place(box, [(i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5]));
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
 * Where a box's edges cross a height.
 * @param {Vec[]} corners @param {number} y
 */
export function boxSection(corners, y) {
  /** @type {Vec[]} */
  const points = [];
  corners.forEach((a, i) => {
    for (const b of [1, 2, 4].filter((bit) => !(i & bit)).map((bit) => corners[i | bit])) {
      if (a[1] < y === b[1] < y) continue;
      const share = (y - a[1]) / (b[1] - a[1]);
      points.push([a[0] + share * (b[0] - a[0]), y, a[2] + share * (b[2] - a[2])]);
    }
  });
  return points;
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
