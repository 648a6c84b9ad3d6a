#include "scenario/journey.h"

enum {
    /* A loop whose stops are all in one place would otherwise never use up a frame's time. */
    LEGS_PER_FRAME_MAX = 10000
};

void journey_set_out(struct journey *journey, struct vec3 from, int64_t time_us)
{
    journey->from = from;
    journey->start_us = (double)time_us;
    journey->covered = 0;
}

/* True if it has reached the leg's end. */
static bool follow_leg(struct journey *journey, int64_t time_us, struct vec3 *at,
                       struct journey_progress *progress)
{
    const struct journey_stop *stop = &journey->stops.items[journey->next];
    struct vec3 way = vec3_sub(stop->at, journey->from);
    double length = vec3_length(way);
    double covered = lesser(journey->speed * ((double)time_us - journey->start_us) / 1e6, length);
    progress->distance += covered - journey->covered;
    journey->covered = covered;
    if (length > 0)
        progress->heading = way;
    if (covered < length) {
        *at = vec3_along(journey->from, vec3_unit(way), covered);
        return false;
    }
    *at = journey->from = stop->at;
    if (vec3_largest(stop->facing) > 0)
        progress->heading = stop->facing;
    journey->start_us += length / journey->speed * 1e6 + journey->wait_us;
    journey->covered = 0;
    return true;
}

struct journey_progress journey_advance(struct journey *journey, int64_t time_us, struct vec3 *at)
{
    struct journey_progress progress = {0};
    for (int legs = 0; legs < LEGS_PER_FRAME_MAX; legs++) {
        if (!journey_goes_on(journey) || (double)time_us < journey->start_us ||
            !follow_leg(journey, time_us, at, &progress))
            break;
        if (++journey->next == journey->stops.count && journey->loops && journey->next > 1)
            journey->next = 0;
    }
    return progress;
}

void journey_clear(struct journey *journey)
{
    array_free(&journey->stops);
    *journey = (struct journey){0};
}
