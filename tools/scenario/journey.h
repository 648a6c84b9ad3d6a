/* Going along a line of places at a steady speed. Each leg is worked out from its start, so where
 * the traveller is does not depend on the frame rate. All is in the world's coordinates. */
#pragma once

#include "base/array.h"
#include "base/vec.h"

#include <stdint.h>

struct journey_stop {
    struct vec3 at;
    struct vec3 facing; /* while waiting there; zero to keep the way it came */
};

/* A zeroed one has ended. */
struct journey {
    ARRAY(struct journey_stop) stops;
    size_t next; /* the stop that it is going to; the count once it has ended */
    bool loops;
    double speed;   /* units a second */
    double wait_us; /* at each stop */
    struct vec3 from;
    double start_us; /* of this leg */
    double covered;  /* of this leg, by the last advance */
};

/* What an advance did. */
struct journey_progress {
    double distance;
    struct vec3 heading; /* zero if there is no reason to turn */
};

static inline bool journey_goes_on(const struct journey *journey)
{
    return journey->next < journey->stops.count;
}

/* Starts the leg to the next stop, from here and now. */
void journey_set_out(struct journey *journey, struct vec3 from, int64_t time_us);
/* Moves `at` to where the traveller is at this time. */
struct journey_progress journey_advance(struct journey *journey, int64_t time_us, struct vec3 *at);
/* Ends it, and forgets its stops. */
void journey_clear(struct journey *journey);
