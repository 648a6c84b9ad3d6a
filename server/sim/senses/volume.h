/* The spheres and boxes that listening zones and custom senses are made of. */
#pragma once

#include "sim/senses/sense.h"

struct volume {
    struct vec3 center;
    double radius_m; /* of a sphere, or of the sphere round a box */
    bool is_box;
    struct vec3 axes[3];
    double half_m[3];
    const struct shape *zone; /* if not NULL, it is the volume, and the sphere only bounds it */
};

/* A box that turns with the entity if `box_m` is set, else a sphere. */
struct volume volume_of(const struct entity *entity, struct vec3 center, double radius_m,
                        struct vec3 box_m);
/* The same for an observer's sense, unless the observer has a zone for it. */
struct volume sense_volume(const struct sense_context *context, struct vec3 center, double radius_m,
                           struct vec3 box_m);
/* The space between two: 0 or less where they meet. Between boxes, it may be understated.
 * Only `a` may be a zone, and `b` then counts as the sphere round it. */
double volume_gap_m(const struct volume *a, const struct volume *b);

static inline double volume_reach_m(double radius_m, struct vec3 box_m)
{
    return is_set(box_m.x) ? vec3_length(box_m) / 2 : radius_m;
}
