/* Pulls a flood's path from cell to cell taut, into a route of a few straight legs. */
#pragma once

#include "sim/senses/hearing/flood.h"

enum {
    CORNERS_MAX = 62,
    LEG_MEMORY = 1024
};

/* A point of the path, at the height of an ear. */
struct path_point {
    struct vec3 at;
    uint32_t name; /* the same for the same point of the same flood */
    float loss_db; /* on the flood's path as far as here */
    float weight;  /* how likely a corner it makes */
};

struct remembered_leg {
    uint64_t sound;
    uint32_t from, to;
    double loss_db;
};

/* For one thread. A zeroed one is empty. */
struct corner_scratch {
    ARRAY(struct path_point) path; /* from the ear back to the sound */
    /* The paths to many ears begin alike, so their first legs are cast once. */
    struct remembered_leg legs[LEG_MEMORY];
};

struct corner_query {
    const struct world *world;
    const struct sound *sound;
    uint64_t serial; /* not 0; it stands for this sound, this flood and this state of the world */
    const struct flood *flood;
    uint32_t node; /* where the ear is */
    const struct ear *ear;
};

/* Replaces the route if the way over the surface is louder. The straight line is not clear. */
void corners_improve(struct corner_scratch *scratch, const struct corner_query *query,
                     struct route *route);
