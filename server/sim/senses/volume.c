#include "sim/senses/volume.h"

struct volume volume_of(const struct entity *entity, struct vec3 center, double radius_m,
                        struct vec3 box_m)
{
    if (!is_set(box_m.x))
        return (struct volume){center, radius_m};
    struct basis basis = entity_basis(entity);
    return (struct volume){center,
                           volume_reach_m(radius_m, box_m),
                           true,
                           {basis.forward, basis.up, basis.right},
                           {box_m.x / 2, box_m.y / 2, box_m.z / 2}};
}

struct volume sense_volume(const struct sense_context *context, struct vec3 center, double radius_m,
                           struct vec3 box_m)
{
    const struct world *world = context->world;
    const struct shape *zone =
        world->bodies.zone_reach_m > 0 ? body_zone(world, context->observer, context->name) : NULL;
    return zone ? (struct volume){zone->center, shape_reach_m(zone), .zone = zone}
                : volume_of(context->observer, center, radius_m, box_m);
}

static double distance_to_box_m(const struct volume *box, struct vec3 point)
{
    struct vec3 offset = vec3_sub(point, box->center);
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        double outside = greater(0, fabs(vec3_dot(offset, box->axes[i])) - box->half_m[i]);
        squared += outside * outside;
    }
    return sqrt(squared);
}

static double gap_along_m(const struct volume *a, const struct volume *b, struct vec3 axis)
{
    double gap = fabs(vec3_dot(vec3_sub(a->center, b->center), axis));
    for (int i = 0; i < 3; i++)
        gap -= a->half_m[i] * fabs(vec3_dot(a->axes[i], axis)) +
               b->half_m[i] * fabs(vec3_dot(b->axes[i], axis));
    return gap;
}

/* Two boxes are apart exactly if one of these fifteen axes separates them. */
static double box_gap_m(const struct volume *a, const struct volume *b)
{
    double gap = -INFINITY;
    for (int i = 0; i < 3; i++) {
        gap = greater(gap, greater(gap_along_m(a, b, a->axes[i]), gap_along_m(a, b, b->axes[i])));
        for (int j = 0; j < 3; j++) {
            struct vec3 axis = vec3_cross(a->axes[i], b->axes[j]);
            if (vec3_largest(axis) > 1e-9)
                gap = greater(gap, gap_along_m(a, b, vec3_unit(axis)));
        }
    }
    return gap;
}

double volume_gap_m(const struct volume *a, const struct volume *b)
{
    if (a->zone)
        return shape_distance_m(a->zone, b->center) - b->radius_m;
    if (a->is_box && b->is_box)
        return box_gap_m(a, b);
    if (a->is_box)
        return distance_to_box_m(a, b->center) - b->radius_m;
    if (b->is_box)
        return distance_to_box_m(b, a->center) - a->radius_m;
    return vec3_distance(a->center, b->center) - a->radius_m - b->radius_m;
}
