/* A shaft holds every segment from one box to another (Haines and Wallace, 1991). One traversal
 * of a BVH then serves all of a target's points, or everywhere that they may soon be.
 *
 * It is treated as a box that moves from the first place to the second, so testing it against a
 * node costs the same as testing a ray. Both boxes must be finite. */
#pragma once

#include "sim/geometry/bvh.h"

struct shaft {
    /* On each axis one face leads and one trails. Each passes a place x at the time x × rate + lag,
     * and the shaft lasts from time 0 to 1. */
    f32x4 lead_rate, lead_lag, trail_rate, trail_lag;
    f32x4_mask near_planes; /* where in a node the planes are that the leading faces meet */
    f32x4_mask far_planes;
};

/* The shaft is padded by 32 roundings of its largest coordinate. This function and shaft_touches
 * together can be off by 9. The 1e-30 avoids a division by zero at the origin. */
static inline struct shaft shaft_between(struct aabb from, struct aabb to)
{
    f32x4 pad = f32x4_all(aabb_reach(aabb_join(from, to)) * 32 * FLOAT_ROUNDING + 1e-30F);
    f32x4 low = to.min - from.min, high = to.max - from.max;
    f32x4_mask backward = low + high < 0;
    f32x4 sign = f32x4_choose(backward, f32x4_all(-1), f32x4_all(1));
    f32x4 lead = f32x4_choose(backward, -low, high), trail = f32x4_choose(backward, -high, low);
    /* A trailing face that moves the other way is held still, at the furthest that it gets. */
    f32x4 setback = pad + f32x4_max(pad - trail, f32x4_all(0));
    f32x4_mask axes = {0, 1, 2, 0};
    f32x4 lead_rate = sign / f32x4_max(lead, pad), trail_rate = sign / f32x4_max(trail, pad);
    return (struct shaft){
        .lead_rate = lead_rate,
        .lead_lag = -(f32x4_choose(backward, from.min, from.max) + sign * pad) * lead_rate,
        .trail_rate = trail_rate,
        .trail_lag = -(f32x4_choose(backward, from.max, from.min) - sign * setback) * trail_rate,
        .near_planes = (axes + (backward & 3)) * BVH_WIDTH,
        .far_planes = (axes + (~backward & 3)) * BVH_WIDTH,
    };
}
