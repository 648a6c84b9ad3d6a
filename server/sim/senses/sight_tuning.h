/* The parts of sight that are off by default: a target's width and bulk, and the rate that gives a
 * detection time in seconds. */
#pragma once

#include "sim/senses/sight.h"

enum {
    SIGHT_BOX_POINTS = 2
};

/* Moves a body's points, after the first, alternately left and right as the eye sees them. */
void sight_spread_points(const struct sight_settings *sight, struct vec3 eye,
                         const struct entity *emitter, struct vec3 *points);
/* The points of a large body's box that are nearest to the eye and to the line of look. */
void sight_box_points(const struct entity *emitter, struct vec3 eye, struct vec3 look,
                      struct vec3 points[SIGHT_BOX_POINTS]);

/* The time that `detect_after_s` gives at this distance. */
double sight_detection_time_s(const struct sight_settings *sight, double distance_m);
/* What multiplies gain x strength, for distance and motion. */
double sight_boost(const struct sight_settings *sight, double distance_m, double speed_mps);

static inline bool sight_spreads(const struct sight_settings *sight, const struct entity *emitter)
{
    return sight->spread > 0 && !emitter->has_side_points;
}
