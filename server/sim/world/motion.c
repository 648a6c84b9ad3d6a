#include "sim/world/motion.h"

#include "sim/world/world.h"

#define TELEPORT_MPS 50
/* A game may send poses less often than frames. A pause shorter than this is not a stop. */
#define POSE_GAP_US 100000

static void measure(struct motion *motion, struct vec3 at, int64_t time_us)
{
    if (!motion->is_known)
        *motion = (struct motion){.is_known = true, .at = at, .measured_us = time_us};
    if (motion->measured_us == time_us)
        return;
    int64_t still_us = time_us - motion->moved_us;
    motion->step_m = vec3_distance(at, motion->at);
    motion->step_us = time_us - motion->measured_us;
    if (motion->step_m > 0) {
        bool goes_on =
            motion->moved_us > 0 && still_us <= greater(POSE_GAP_US, (double)motion->step_us);
        int64_t taken_us = goes_on ? still_us : motion->step_us;
        motion->run_us = goes_on ? motion->run_us + taken_us : taken_us;
        double speed_mps = motion->step_m * 1e6 / (double)taken_us;
        motion->step_us = taken_us;
        motion->speed_mps = speed_mps > TELEPORT_MPS ? 0 : speed_mps;
        motion->moved_us = time_us;
    } else if (still_us >= POSE_GAP_US) {
        motion->speed_mps = 0;
    }
    motion->at = at;
    motion->measured_us = time_us;
}

void motion_commit(struct world *world)
{
    struct world_motion *all = &world->motion;
    const struct profile_needs *needs = &world->profiles.needs;
    if (!all->is_tracked && !needs->motion)
        return;
    all->is_tracked = needs->motion;
    grid_clear(&all->fast);
    array_for(entity, &world->entities) {
        struct motion *motion = &entity->motion;
        if (!all->is_tracked || !entity_lives(entity)) {
            *motion = (struct motion){0};
            continue;
        }
        measure(motion, entity->at, world->time_us);
        motion->is_fast = motion->step_m * 1e6 * needs->interval_per_step > (double)motion->step_us;
        if (motion->is_fast && world->broad_phase.sought_groups >> entity->group & 1)
            grid_add(&all->fast, world_slot(world, entity), entity_middle(entity), entity->reach_m);
    }
    grid_build(&all->fast);
}

bool motion_passed_step(const struct motion *motion, int64_t since_us, double step_m)
{
    if (!motion->is_fast)
        return false;
    since_us = since_us < motion->run_us ? since_us : motion->run_us;
    double steps_per_us = motion->step_m / step_m / (double)motion->step_us;
    return floor(steps_per_us * (double)since_us) >
           floor(steps_per_us * greater(0, (double)(since_us - motion->step_us)));
}
