/* A map, and where each agent is in each frame. Walks are made beforehand, from a fixed seed. */
#pragma once

#include "sim/geometry/model.h"

#define RANGE_M 30.0
#define COS_HALF_ANGLE 0.5
#define EYE_HEIGHT_M 1.6
#define POINT_HEIGHTS_M 1.6, 1.0, 0.4

enum {
    TICK_HZ = 30,
    WARM_FRAMES = 30 /* played before any that is timed */
};

struct recipe {
    const char *name;
    const char *map;      /* MAP.obj and MAP.points, from bsp2obj.py */
    size_t team_sizes[2]; /* the first team observes the second */
    double share_of_map;  /* agents start from the first so many of its points */
    int frames;
    bool both_ways;
};

struct workload {
    struct recipe recipe;
    struct model *model;
    size_t agents, observers; /* the observers come first; ids count from 1 */
    int frames;               /* the warm ones included */
    uint64_t *ids;
    struct vec3 *at, *facing; /* frame by frame */
};

struct model *map_load(const char *folder, const char *map);
/* Takes over the reference to `model`. */
struct workload workload_create(const char *folder, struct recipe recipe, struct model *model);
void workload_free(struct workload *workload);

static inline const struct vec3 *workload_at(const struct workload *workload, int frame)
{
    return workload->at + (size_t)frame * workload->agents;
}

static inline const struct vec3 *workload_facing(const struct workload *workload, int frame)
{
    return workload->facing + (size_t)frame * workload->agents;
}

static inline int workload_team(const struct workload *workload, size_t agent)
{
    return agent >= workload->recipe.team_sizes[0];
}

static inline int64_t frame_time_us(int frame)
{
    return (int64_t)frame * 1000000 / TICK_HZ;
}
