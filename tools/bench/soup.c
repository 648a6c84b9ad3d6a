#include "bench/soup.h"

#include "sim/geometry/affine.h"

#define GRAZE_M 0.001

struct soup soup_of(const struct level *level)
{
    struct soup soup = {0};
    array_for(instance, &level->instances) {
        const struct level_mesh *mesh = &level->meshes.items[instance->mesh];
        struct affine placement = affine_from(instance->matrix);
        array_for(triangle, &mesh->triangles)
            for (int i = 0; i < 3; i++)
                array_push(&soup.indices, (uint32_t)soup.vertices.count + triangle->corners[i]);
        array_for(vertex, &mesh->vertices) {
            struct vec3 at =
                affine_point(&placement, (struct vec3){vertex->x, vertex->y, vertex->z});
            array_push(&soup.vertices,
                       (struct level_vertex){(float)at.x, (float)at.y, (float)at.z});
        }
    }
    return soup;
}

void soup_free(struct soup *soup)
{
    array_free(&soup->vertices);
    array_free(&soup->indices);
}

/* How far from a to b the nearest place to `point` is, 0 to 1. */
static double share_nearest(struct vec3 a, struct vec3 b, struct vec3 point)
{
    struct vec3 run = vec3_sub(b, a);
    double squared = vec3_dot(run, run);
    return squared > 0 ? clamp(vec3_dot(vec3_sub(point, a), run) / squared, 0, 1) : 0;
}

static double gap_between(struct vec3 a, struct vec3 b, struct vec3 c, struct vec3 d)
{
    struct vec3 first = vec3_sub(b, a), second = vec3_sub(d, c), normal = vec3_cross(first, second);
    double squared = vec3_dot(normal, normal);
    double share = squared > 0 ? vec3_dot(vec3_cross(vec3_sub(c, a), second), normal) / squared : 0;
    struct vec3 here = vec3_along(a, first, clamp(share, 0, 1));
    struct vec3 there = vec3_along(c, second, share_nearest(c, d, here));
    return vec3_distance(vec3_along(a, first, share_nearest(a, b, there)), there);
}

static bool lies_on(const struct vec3 corners[3], struct vec3 point)
{
    struct vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    for (int i = 0; i < 3; i++) {
        struct vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), normal) <= 0)
            return false;
    }
    return fabs(vec3_dot(vec3_sub(point, corners[0]), normal)) <= GRAZE_M * vec3_length(normal);
}

bool soup_grazes(const struct soup *soup, struct vec3 from, struct vec3 to)
{
    for (size_t first = 0; first < soup->indices.count; first += 3) {
        struct vec3 corners[3];
        for (size_t i = 0; i < 3; i++) {
            struct level_vertex vertex = soup->vertices.items[soup->indices.items[first + i]];
            corners[i] = (struct vec3){vertex.x, vertex.y, vertex.z};
        }
        for (int i = 0; i < 3; i++)
            if (gap_between(from, to, corners[i], corners[(i + 1) % 3]) <= GRAZE_M)
                return true;
        if (lies_on(corners, from) || lies_on(corners, to))
            return true;
    }
    return false;
}
