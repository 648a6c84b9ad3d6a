/* How far a point is from a shape, for shapes that are used as zones. None of this needs a scene.
 */
#include "sim/geometry/model_parts.h"
#include "sim/geometry/solid.h"
#include "sim/geometry/traversal.h"

static struct shaft shaft_along(struct vec3 from, struct vec3 to)
{
    f32x4 start = f32x4_from(from), end = f32x4_from(to);
    return shaft_between((struct aabb){start, start}, (struct aabb){end, end});
}

static unsigned facet_crossings(const struct facet_mesh *mesh, uint32_t facet,
                                const struct segment *segment)
{
    unsigned count = 0;
    for (const uint32_t *each = facet_begin(mesh, facet); each < facet_end(mesh, facet); each++) {
        struct vec3 corners[3];
        struct face_hit hit;
        for (int i = 0; i < 3; i++)
            corners[i] =
                level_vertex_at(mesh->source, mesh->source->triangles.items[*each].corners[i]);
        count += segment_meets_triangle(segment, corners, &hit);
    }
    return count;
}

/* A point is inside a closed mesh if a way out from it crosses an odd number of triangles. */
static bool mesh_holds(const struct facet_mesh *mesh, struct vec3 point)
{
    struct vec3 above = {point.x, greater(point.y, mesh->bounds.max.y) + 1, point.z};
    struct segment segment = segment_between(point, above);
    struct shaft shaft = shaft_along(point, above);
    struct traversal traversal;
    traversal_start(&traversal, &mesh->bvh);
    unsigned crossings = 0;
    for (unsigned count; (count = traversal_next(&traversal, &shaft)) > 0;)
        for (unsigned i = 0; i < count; i++)
            crossings += facet_crossings(mesh, traversal.leaves[i], &segment);
    return crossings % 2;
}

static bool model_holds(const struct model *model, struct vec3 point)
{
    struct shaft shaft = shaft_along(point, point);
    struct traversal traversal;
    traversal_start(&traversal, &model->instances);
    for (unsigned count; (count = traversal_next(&traversal, &shaft)) > 0;)
        for (unsigned i = 0; i < count; i++) {
            uint32_t instance = traversal.leaves[i];
            if (mesh_holds(model_mesh(model, instance),
                           affine_point(&model->inverses[instance], point)))
                return true;
        }
    return false;
}

static double hull_distance_m(const struct shape *shape, struct vec3 local)
{
    double distance_m = 0;
    array_for(plane, &shape->hull->planes) {
        struct vec3 normal = plane->normal, scale = shape->size;
        double per_m =
            vec3_length((struct vec3){normal.x / scale.x, normal.y / scale.y, normal.z / scale.z});
        distance_m = greater(distance_m, (vec3_dot(normal, local) + plane->offset) / per_m);
    }
    return distance_m;
}

static double beyond(double coordinate, double half)
{
    return greater(fabs(coordinate) - half, 0);
}

double shape_distance_m(const struct shape *shape, struct vec3 point)
{
    struct affine to_world = shape_to_world(shape), to_local = affine_invert(&to_world);
    struct vec3 at = affine_point(&to_local, point), half = vec3_scale(shape->size, 0.5);
    switch (shape->kind) {
    case SHAPE_MESH:
        return model_holds(shape->model, at) ? 0 : INFINITY;
    case SHAPE_HULL:
        return hull_distance_m(shape, at);
    case SHAPE_BOX:
        return vec3_length(
            (struct vec3){beyond(at.x, half.x), beyond(at.y, half.y), beyond(at.z, half.z)});
    case SHAPE_CYLINDER:
        return vec3_length((struct vec3){beyond(sqrt(at.x * at.x + at.z * at.z), shape->radius_m),
                                         beyond(at.y, shape->height_m / 2), 0});
    case SHAPE_CAPSULE:
        at.y = beyond(at.y, greater(shape->height_m / 2 - shape->radius_m, 0));
        return beyond(vec3_length(at), shape->radius_m);
    default:
        return beyond(vec3_distance(point, shape->center), shape->radius_m);
    }
}

double shape_reach_m(const struct shape *shape)
{
    if (shape->kind == SHAPE_SPHERE)
        return shape->radius_m;
    if (shape->kind == SHAPE_MESH && bounds_is_empty(shape->model->bounds))
        return 0;
    struct bounds bounds = shape_bounds(shape);
    struct vec3 low = vec3_sub(shape->center, bounds.min),
                high = vec3_sub(bounds.max, shape->center);
    return vec3_length(
        (struct vec3){greater(low.x, high.x), greater(low.y, high.y), greater(low.z, high.z)});
}
