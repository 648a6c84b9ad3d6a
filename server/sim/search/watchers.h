/* The members of a squad whose sight clears a search map, and what they would see. */
#pragma once

#include "sim/senses/runner.h"

enum {
    WATCHERS_MAX = 16 /* of a larger squad, only those nearest to the search count */
};

struct search_watcher {
    struct sense_context context;
    double reach_m; /* it sees nothing further from its eye */
    double distance_m;
};

struct watchers {
    struct search_watcher all[WATCHERS_MAX];
    size_t count;
};

/* Picks those of `slots` that could see something within `range_m` of `center`. */
void watchers_gather(struct watchers *watchers, struct senses *senses, const uint32_t *slots,
                     size_t count, struct vec3 center, double range_m);

/* Whether the head of a person standing here is in the watcher's range and cone. It casts no ray.
 */
bool watcher_faces(const struct search_watcher *watcher, struct vec3 feet);
/* Of up to SIGHT_POINTS_MAX places that it faces, a bit for each where it would see that head. */
unsigned watcher_sees(const struct search_watcher *watcher, const struct vec3 *feet, size_t count);
/* Whether any of them would see a person's head here. */
bool watchers_see_head(const struct watchers *watchers, struct vec3 feet);
/* Whether any of them would see any part of a person here. */
bool watchers_see_body(const struct watchers *watchers, struct vec3 feet);
