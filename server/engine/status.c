#include "engine/status.h"

/* 16 and 33 ms are the ticks of games at 60 and 30 Hz. */
const double step_bounds_s[STEP_BUCKETS] = {0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004,
                                            0.008,  0.016,   0.033,  0.1,   0.25,  1};

void step_times_add(struct step_times *times, double duration_s)
{
    for (size_t i = 0; i < STEP_BUCKETS; i++)
        times->buckets[i] += duration_s <= step_bounds_s[i];
    times->count++;
    times->sum_s += duration_s;
}

HostLink__WorldInfo engine_status_describe(const struct engine_status *status,
                                           const struct world_options *options)
{
    HostLink__WorldInfo info = HOST_LINK__WORLD_INFO__INIT;
    info.coordinates = (char *)coordinates_names[options->coordinates];
    info.allows_tuning = options->allow_tuning;
    info.time_us = status->time_us;
    info.frames = status->steps.count;
    info.entities = status->last.entities;
    info.observers = status->last.observers;
    return info;
}
