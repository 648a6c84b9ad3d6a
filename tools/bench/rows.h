/* The benchmark's measurements. Each gives its row of the report. */
#pragma once

#include "bench/measure.h"
#include "bench/workload.h"

/* Against the baseline, and with `all_peers` against Embree's streams and Bullet. */
json_t *measure_speed(const struct workload *workload, double level_mb, bool all_peers);

/* The default profile against the baseline, with both sampling ten times a second. */
json_t *measure_default_profile(const struct workload *workload);

json_t *measure_threads(const struct workload *workload);
json_t *measure_sniper(const struct workload *workload);
json_t *measure_scale(const struct workload *few, const struct workload *many);
/* Whether the events are the same on other threads and instructions, and without caches. */
json_t *measure_replay(const struct workload *workload);

/* Through libpercept-local. */
json_t *measure_in_process(const struct workload *workload);
/* Through libpercept and the daemon at `perceptd`. */
json_t *measure_round_trip(const struct workload *workload, const char *perceptd);
json_t *measure_checkpoints(const char *perceptd);
json_t *measure_players(const struct workload *workload, const char *perceptd);
json_t *measure_payload(const struct workload *workload, const char *perceptd);
/* One of the real games, or NULL past the last. `other_perceptd`, if not NULL, plays it too. */
json_t *measure_game(const struct workload *workload, size_t index, const char *perceptd,
                     const char *other_perceptd);

/* How often four guards find a thief, and the cost of 50 searches. */
json_t *measure_search(const struct workload *workload);
