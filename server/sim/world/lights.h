/* Lights, and how much of their light reaches a point past the world's geometry.
 *
 * The goal is that light costs work for each target, and not for each pair. A body's light is
 * worked out when someone first asks in a frame, so a body that nobody has in view costs nothing.
 * It depends only on the committed world, so it does not matter which thread asks first. */
#pragma once

#include "sim/world/entity.h"
#include "sim/world/grid.h"

#include <stdatomic.h>

struct world;

struct light {
    uint64_t id, owner;
    const char *name;       /* owned; or NULL */
    struct vec3 at, facing; /* a sun has no `at`, and a bare lamp no `facing`: NaN */
    double range_m, intensity, half_angle_deg;
    bool enabled;
    double cos_half_angle;
};

/* Two threads may fill it at once. They then store the same values. */
struct body_light {
    _Atomic uint64_t revision; /* the world's, when it was filled */
    _Atomic double points[BODY_POINTS_MAX];
};

struct lights {
    ARRAY(struct light) all;
    struct id_map indices;
    struct grid lamps; /* the enabled ones that have a position */
    slot_array suns;
    bool changed;
    ARRAY(struct body_light) bodies; /* by slot */
};

/* Adds or replaces one, if it is whole and there is room. It copies the name. */
bool light_put(struct world *world, struct light light, struct error *error);
void lights_disown(struct world *world, uint64_t owner);
void lights_commit(struct world *world);
void lights_free(struct lights *lights);

/* Each gives light from 0 to 1. `scratch` is any list that the caller's thread can spare. */
double light_at_point(const struct world *world, struct vec3 point, slot_array *scratch);
/* On each of the body's points. */
void light_on_points(const struct world *world, const struct entity *body, slot_array *scratch,
                     double light[BODY_POINTS_MAX]);
/* The mean of those. */
double light_on_body(const struct world *world, const struct entity *body, slot_array *scratch);
