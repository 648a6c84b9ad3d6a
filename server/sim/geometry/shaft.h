/* A shaft holds every line from one box to another, so one walk through a tree serves all of a
 * target's points, or everywhere that they may soon be. */
#pragma once

#include "sim/geometry/bvh.h"

struct shaft {
    /* On each axis one face leads and one trails. Each passes a place x at the time x × rate + lag,
     * and the shaft lasts from time 0 to 1. */
    f32x4 lead_rate, lead_lag, trail_rate, trail_lag;
    f32x4_mask near_planes; /* where in a node the planes are that the leading faces meet */
    f32x4_mask far_planes;
};

/* Widened by more than the floats here and in shaft_touches can be off. */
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
