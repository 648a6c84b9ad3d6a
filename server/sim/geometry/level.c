#include "sim/geometry/level.h"

#include "sim/geometry/affine.h"

#include <inttypes.h>

/* Beyond these a placement's inverse is too inexact to find triangles with. */
#define SCALE_LIMIT 1e9
#define FLATNESS_LIMIT 1e-9
#define LOCAL_EXTENT_LIMIT 1e12

static struct bounds placed_bounds(const struct level_mesh *mesh, const struct affine *placement)
{
    struct bounds bounds = BOUNDS_EMPTY;
    array_for(triangle, &mesh->triangles)
        for (int corner = 0; corner < 3; corner++) {
            struct vec3 point = level_vertex_at(mesh, triangle->corners[corner]);
            bounds = bounds_with(bounds, placement ? affine_point(placement, point) : point);
        }
    return bounds;
}

static struct bounds *bounds_of_meshes(const struct level *level)
{
    struct bounds *bounds = memory_alloc(level->meshes.count, sizeof *bounds);
    for (size_t i = 0; i < level->meshes.count; i++)
        bounds[i] = placed_bounds(&level->meshes.items[i], NULL);
    return bounds;
}

static bool check_count(uint64_t count, size_t limit, const char *what, struct error *error)
{
    return count <= limit ||
           error_set(error,
                     "the level has %" PRIu64 " %s, but the limit is %zu: split it into chunks",
                     count, what, limit);
}

static bool check_counts(const struct level *level, struct error *error)
{
    size_t triangles = level->walkable.triangles.count, vertices = level->walkable.vertices.count;
    array_for(mesh, &level->meshes) {
        triangles += mesh->triangles.count;
        vertices += mesh->vertices.count;
    }
    return check_count(triangles, LEVEL_TRIANGLE_LIMIT, "triangles", error) &&
           check_count(vertices, LEVEL_VERTEX_LIMIT, "vertices", error) &&
           check_count(level->instances.count, LEVEL_INSTANCE_LIMIT, "instances", error) &&
           check_count(level->meshes.count, LEVEL_INSTANCE_LIMIT, "meshes", error) &&
           check_count(level->parts.count, LEVEL_INSTANCE_LIMIT, "parts", error);
}

static bool check_mesh(const struct level_mesh *mesh, size_t part_count, struct error *error)
{
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        struct level_vertex vertex = mesh->vertices.items[i];
        struct vec3 point = {vertex.x, vertex.y, vertex.z};
        if (!vec3_is_finite(point))
            return error_set(error, "vertex %zu is not a finite number", i);
        if (vec3_largest(point) > LOCAL_EXTENT_LIMIT)
            return error_set(error, "vertex %zu has a coordinate of %g, but the limit is %d m", i,
                             vec3_largest(point), LEVEL_EXTENT_LIMIT_M);
    }
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const struct level_triangle *triangle = &mesh->triangles.items[i];
        for (int corner = 0; corner < 3; corner++)
            if (triangle->corners[corner] >= mesh->vertices.count)
                return error_set(error, "triangle %zu names vertex %u, but there are only %zu", i,
                                 triangle->corners[corner], mesh->vertices.count);
        if (triangle->part >= part_count)
            return error_set(error, "triangle %zu names part %u, but there are only %zu", i,
                             triangle->part, part_count);
    }
    return true;
}

static bool check_placement(const struct affine *placement, struct error *error)
{
    double volume = 1;
    for (int index = 0; index < 4; index++) {
        struct vec3 column = {placement->m[0][index], placement->m[1][index],
                              placement->m[2][index]};
        if (!vec3_is_finite(column))
            return error_set(error, "its matrix holds a number that is not finite");
        if (index == 3)
            break;
        double scale = vec3_length(column);
        if (scale < 1 / SCALE_LIMIT || scale > SCALE_LIMIT)
            return error_set(error, "it scales an axis by %g, but that must be %g to %g", scale,
                             1 / SCALE_LIMIT, SCALE_LIMIT);
        volume *= scale;
    }
    return fabs(affine_determinant(placement)) >= FLATNESS_LIMIT * volume ||
           error_set(error, "its matrix flattens the mesh, and cannot be inverted");
}

static bool check_instance(const struct level *level, const struct level_instance *instance,
                           const struct bounds *meshes, struct error *error)
{
    if (instance->mesh >= level->meshes.count)
        return error_set(error, "it names mesh %u, but there are only %zu", instance->mesh,
                         level->meshes.count);
    struct affine placement = affine_from(instance->matrix);
    if (!check_placement(&placement, error))
        return false;
    if (bounds_is_empty(meshes[instance->mesh]))
        return true;
    double reach = bounds_reach(affine_bounds(&placement, meshes[instance->mesh]));
    return reach <= LEVEL_EXTENT_LIMIT_M ||
           error_set(error,
                     "it reaches %.0f m from the origin, but the limit is %d m: check the units, "
                     "or move the level",
                     reach, LEVEL_EXTENT_LIMIT_M);
}

/* Names multiply: each is a surface for every part of its mesh, and each surface takes memory. */
static bool check_surfaces(const struct level *level, struct error *error)
{
    size_t *part_counts = memory_alloc(level->meshes.count, sizeof *part_counts);
    size_t *last_users = memory_alloc(level->parts.count, sizeof *last_users);
    for (size_t i = 0; i < level->meshes.count; i++)
        array_for(triangle, &level->meshes.items[i].triangles) {
            part_counts[i] += last_users[triangle->part] != i + 1;
            last_users[triangle->part] = i + 1;
        }
    uint64_t surfaces = 0;
    array_for(instance, &level->instances)
        surfaces += instance->name ? part_counts[instance->mesh] : 0;
    memory_free(part_counts);
    memory_free(last_users);
    return check_count(surfaces, LEVEL_SURFACE_LIMIT, "parts in named instances", error);
}

bool level_check(const struct level *level, struct error *error)
{
    if (!check_counts(level, error))
        return false;
    for (size_t i = 0; i < level->parts.count; i++)
        if (!level->parts.items[i].object || !level->parts.items[i].material)
            return error_set(error, "part %zu lacks a name", i);
    for (size_t i = 0; i < level->meshes.count; i++)
        if (!check_mesh(&level->meshes.items[i], level->parts.count, error))
            return error_prefix(error, "mesh %zu: ", i);
    if (!check_mesh(&level->walkable, 1, error))
        return error_prefix(error, "the walkable surface: ");

    struct bounds *meshes = bounds_of_meshes(level);
    bool good = true;
    for (size_t i = 0; good && i < level->instances.count; i++)
        good = check_instance(level, &level->instances.items[i], meshes, error) ||
               error_prefix(error, "instance %zu: ", i);
    memory_free(meshes);
    return good && check_surfaces(level, error);
}

uint64_t level_triangle_count(const struct level *level)
{
    uint64_t count = 0;
    array_for(instance, &level->instances)
        count += level->meshes.items[instance->mesh].triangles.count;
    return count;
}

double level_walkable_m2(const struct level *level)
{
    const struct level_mesh *mesh = &level->walkable;
    double area_m2 = 0;
    array_for(triangle, &mesh->triangles) {
        struct vec3 first = level_vertex_at(mesh, triangle->corners[0]);
        struct vec3 normal =
            vec3_cross(vec3_sub(level_vertex_at(mesh, triangle->corners[1]), first),
                       vec3_sub(level_vertex_at(mesh, triangle->corners[2]), first));
        area_m2 += fabs(normal.y) / 2;
    }
    return area_m2;
}

static bool holds(struct bounds outer, struct bounds inner)
{
    struct bounds joined = bounds_join(outer, inner);
    return vec3_equal(joined.min, outer.min) && vec3_equal(joined.max, outer.max);
}

/* Exact, but it reads the vertices only of instances whose box could widen the answer. Instances
 * are taken in strides that halve, so that those laid out in rows soon stop widening it. */
bool level_bounds(const struct level *level, struct vec3 *min, struct vec3 *max)
{
    struct bounds *meshes = bounds_of_meshes(level);
    struct bounds all = BOUNDS_EMPTY;
    size_t count = level->instances.count, stride = 1;
    while (stride * 2 <= count)
        stride *= 2;
    for (; stride > 0; stride /= 2)
        for (size_t i = stride - 1; i < count; i += 2 * stride) {
            const struct level_instance *instance = &level->instances.items[i];
            struct affine placement = affine_from(instance->matrix);
            if (!bounds_is_empty(meshes[instance->mesh]) &&
                !holds(all, affine_bounds(&placement, meshes[instance->mesh])))
                all = bounds_join(all,
                                  placed_bounds(&level->meshes.items[instance->mesh], &placement));
        }
    memory_free(meshes);
    *min = all.min;
    *max = all.max;
    return !bounds_is_empty(all);
}

void level_free(struct level *level)
{
    array_for(part, &level->parts) {
        memory_free(part->object);
        memory_free(part->material);
    }
    array_for(mesh, &level->meshes) {
        array_free(&mesh->vertices);
        array_free(&mesh->triangles);
    }
    array_for(instance, &level->instances)
        memory_free(instance->name);
    array_free(&level->walkable.vertices);
    array_free(&level->walkable.triangles);
    array_free(&level->parts);
    array_free(&level->meshes);
    array_free(&level->instances);
}
