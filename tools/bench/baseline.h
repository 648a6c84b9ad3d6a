/* Sight alone, as a good engineer would write it: a uniform grid for each team, a range and cone
 * test for each body point, and a ray for each point that passes. */
#pragma once

#include "bench/bullet.h"
#include "bench/embree.h"
#include "bench/workload.h"

enum method {
    METHOD_EMBREE,        /* the baseline: rtcOccluded1 */
    METHOD_EMBREE_STREAM, /* an observer's rays in one rtcOccluded1M */
    METHOD_BULLET         /* as engines do it: no grid, and the physics library's ray casts */
};

/* Each is observer << 32 | target, by their places among the agents. */
typedef ARRAY(uint64_t) pair_array;

struct baseline_grid {
    double least_x, least_z;
    int columns, rows;
    ARRAY(uint32_t) starts;
    ARRAY(struct baseline_target) targets;
};

/* Set the first four members, and leave the rest zero. */
struct baseline {
    const struct workload *workload;
    const struct embree *embree;
    const struct bullet *bullet;
    size_t resting_frames; /* that each observer skips between samples; they take turns */

    pair_array visible; /* in the last frame */
    uint64_t candidates, rays, blocked;
    struct baseline_grid grids[2];
};

void baseline_step(struct baseline *baseline, enum method method, int frame);
void baseline_free(struct baseline *baseline);

/* Writes the body points that are in range and in the cone, and counts them. */
size_t points_in_view(struct vec3 eye, struct vec3 facing, struct vec3 target, struct vec3 *points);
