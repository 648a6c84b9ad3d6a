/* Where a scenario's entities are, so that `walk` can move them as a game would. */
#pragma once

#include "base/id_map.h"
#include "scenario/scenario.h"

#include <percept/host.h>

/* In the world's coordinates. */
struct walker {
    uint64_t id;
    struct vec3 at, from, to;
    int64_t start_us;
    double speed; /* units a second; 0 while it stands */
};

/* Start with {.units_per_m = ...}. */
struct walks {
    double units_per_m;
    ARRAY(struct walker) walkers;
    struct id_map walker_by_id;
};

/* Moves all who are walking to where they are at this time. True if that added an item. */
bool walks_advance(struct walks *walks, int64_t time_us, percept_host *host);
/* Show it every step: `walk` starts a walk, and placing or removing an entity ends its walk. */
bool walks_follow(struct walks *walks, const struct step *step, int64_t time_us,
                  struct error *error);
void walks_free(struct walks *walks);
