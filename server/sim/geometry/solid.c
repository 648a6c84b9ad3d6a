#include "sim/geometry/solid.h"

struct affine shape_to_world(const struct shape *shape)
{
    bool scales = shape->kind == SHAPE_MESH || shape->kind == SHAPE_HULL;
    return affine_compose(shape->center, shape->rotation,
                          scales ? shape->size : (struct vec3){1, 1, 1});
}

static struct bounds local_bounds(const struct shape *shape)
{
    if (shape->kind == SHAPE_HULL)
        return shape->hull->bounds;
    struct vec3 half = {shape->radius_m, shape->height_m / 2, shape->radius_m};
    if (shape->kind == SHAPE_BOX)
        half = vec3_scale(shape->size, 0.5);
    else if (shape->kind != SHAPE_CYLINDER)
        half.y = greater(half.y, shape->radius_m);
    return (struct bounds){vec3_scale(half, -1), half};
}

struct bounds solid_bounds(const struct shape *shape)
{
    ASSERT(shape->kind != SHAPE_MESH);
    struct bounds local = local_bounds(shape);
    if (shape->kind == SHAPE_SPHERE)
        return (struct bounds){vec3_add(shape->center, local.min),
                               vec3_add(shape->center, local.max)};
    struct affine to_world = shape_to_world(shape);
    return affine_bounds(&to_world, local);
}

bool solid_meets_local(const struct shape *shape, struct vec3 from, struct vec3 to, double length_m,
                       struct chord *chord)
{
    switch (shape->kind) {
    case SHAPE_BOX:
        return segment_meets_box(from, to, shape->size, chord);
    case SHAPE_SPHERE:
        return segment_meets_sphere(from, to, shape->radius_m, chord);
    case SHAPE_CAPSULE:
        return segment_meets_capsule(from, to, shape->radius_m, shape->height_m, chord);
    case SHAPE_CYLINDER:
        return segment_meets_cylinder(from, to, shape->radius_m, shape->height_m, chord);
    default:
        ASSERT(shape->kind == SHAPE_HULL);
        return segment_meets_planes(from, to, length_m, shape->hull->planes.items,
                                    shape->hull->planes.count, chord);
    }
}

bool solid_meets_segment(const struct shape *shape, struct vec3 from, struct vec3 to,
                         struct chord *chord)
{
    struct affine to_world = shape_to_world(shape), to_local = affine_invert(&to_world);
    return solid_meets_local(shape, affine_point(&to_local, from), affine_point(&to_local, to),
                             vec3_distance(from, to), chord);
}
