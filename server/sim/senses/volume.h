/* The spheres and boxes that listening zones and custom senses are made of. */
#pragma once

#include "sim/world/entity.h"

struct volume {
    struct vec3 center;
    double radius_m; /* of a sphere, or of the sphere round a box */
    bool is_box;
    struct vec3 axes[3];
    double half_m[3];
};

/* A box that turns with the entity if `box_m` is set, else a sphere. */
struct volume volume_of(const struct entity *entity, struct vec3 center, double radius_m,
                        struct vec3 box_m);
/* The space between two: 0 or less where they meet. Between boxes, it may be understated. */
double volume_gap_m(const struct volume *a, const struct volume *b);

static inline double volume_reach_m(double radius_m, struct vec3 box_m)
{
    return is_set(box_m.x) ? vec3_length(box_m) / 2 : radius_m;
}
