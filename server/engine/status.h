/* What an engine counts, for metrics and for inspectors. */
#pragma once

#include "engine/wire/options.h"
#include "sim/sim.h"

enum {
    STEP_BUCKETS = 12
};

/* The upper bound of each bucket. */
extern const double step_bounds_s[STEP_BUCKETS];

/* A cumulative histogram of how long frames took. A zeroed one is empty. */
struct step_times {
    uint64_t buckets[STEP_BUCKETS], count;
    double sum_s;
};

void step_times_add(struct step_times *times, double duration_s);

struct engine_status {
    int64_t time_us;
    struct sim_stats last; /* of the last frame */
    /* These count from the world's creation. */
    struct step_times steps;
    uint64_t rays, events, refused_items;
};

/* A world's entry in an inspector's list. The caller adds its name, match and `has_host`. */
HostLink__WorldInfo engine_status_describe(const struct engine_status *status,
                                           const struct world_options *options);
