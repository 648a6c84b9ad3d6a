/* How fast each entity moves, measured from the poses that the host gives. It is kept only while
 * some profile has `sight.motion_gain` or `sight.max_step_m`. */
#pragma once

#include "sim/world/entity.h"
#include "sim/world/grid.h"

struct world;

struct world_motion {
    bool is_tracked;
    struct grid fast; /* the entities that could pass some max_step_m between two samples */
};

void motion_commit(struct world *world);

/* Whether the last frame took the entity past another multiple of `step_m`. That is counted, at its
 * present speed, from `since_us` ago or from when it began to move, whichever is later. */
bool motion_passed_step(const struct motion *motion, int64_t since_us, double step_m);
