#include "bench/scenery.h"

#include "bench/measure.h"
#include "engine/level/cooked.h"
#include "engine/level/raw.h"
#include "sim/geometry/affine.h"

#define BARREL_RADIUS_M 0.3
#define BARREL_HEIGHT_M 1.1

enum {
    BARREL_SIDES = 12
};

struct loose_triangle {
    struct vec3 corners[3];
    double place; /* along the axis that is being cut */
};

static struct model *model_of(const struct loose_triangle *triangles, size_t count)
{
    struct vec3 *vertices = memory_alloc(3 * count, sizeof *vertices);
    uint32_t *indices = memory_alloc(3 * count, sizeof *indices);
    for (uint32_t i = 0; i < 3 * count; i++) {
        vertices[i] = triangles[i / 3].corners[i % 3];
        indices[i] = i;
    }
    struct level level;
    struct error error;
    if (!level_from_triangles((double *)vertices, 3 * count, indices, count, COORDINATES_GLTF,
                              &level, &error))
        give_up("%s", error.message);
    memory_free(vertices);
    memory_free(indices);
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_hash(&level, hash);
    return model_build(&level, hash);
}

static struct vec3 corner_sum(const struct loose_triangle *triangle)
{
    return vec3_add(triangle->corners[0], vec3_add(triangle->corners[1], triangle->corners[2]));
}

static int by_place(const void *a, const void *b)
{
    return ORDER(((const struct loose_triangle *)a)->place,
                 ((const struct loose_triangle *)b)->place);
}

static void cut(struct loose_triangle *triangles, size_t count, size_t most, model_array *pieces)
{
    if (count <= most) {
        array_push(pieces, model_of(triangles, count));
        return;
    }
    struct bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; i < count; i++)
        bounds = bounds_with(bounds, corner_sum(&triangles[i]));
    struct vec3 size = vec3_sub(bounds.max, bounds.min);
    double longest = vec3_largest(size);
    for (size_t i = 0; i < count; i++) {
        struct vec3 sum = corner_sum(&triangles[i]);
        triangles[i].place = size.x == longest ? sum.x : size.y == longest ? sum.y : sum.z;
    }
    qsort(triangles, count, sizeof *triangles, by_place);
    cut(triangles, count / 2, most, pieces);
    cut(triangles + count / 2, count - count / 2, most, pieces);
}

model_array scenery_pieces(const struct level *level, size_t most)
{
    const struct level_mesh *mesh = level->meshes.items;
    struct affine placement = affine_from(level->instances.items->matrix);
    size_t count = mesh->triangles.count;
    struct loose_triangle *triangles = memory_alloc(count, sizeof *triangles);
    for (size_t i = 0; i < 3 * count; i++)
        triangles[i / 3].corners[i % 3] = affine_point(
            &placement, level_vertex_at(mesh, mesh->triangles.items[i / 3].corners[i % 3]));
    model_array pieces = {0};
    cut(triangles, count, most, &pieces);
    memory_free(triangles);
    return pieces;
}

static struct vec3 barrel_rim(size_t side, double height_m)
{
    double turn = 2 * M_PI * (double)(side % BARREL_SIDES) / BARREL_SIDES;
    return (struct vec3){BARREL_RADIUS_M * cos(turn), height_m, BARREL_RADIUS_M * sin(turn)};
}

struct model *scenery_barrel(void)
{
    struct loose_triangle triangles[3 * BARREL_SIDES];
    for (size_t side = 0; side < BARREL_SIDES; side++) {
        struct vec3 a = barrel_rim(side, 0), b = barrel_rim(side, BARREL_HEIGHT_M),
                    c = barrel_rim(side + 1, BARREL_HEIGHT_M), d = barrel_rim(side + 1, 0);
        triangles[3 * side] = (struct loose_triangle){{a, b, c}};
        triangles[3 * side + 1] = (struct loose_triangle){{a, c, d}};
        triangles[3 * side + 2] = (struct loose_triangle){{b, {0, BARREL_HEIGHT_M, 0}, c}};
    }
    return model_of(triangles, COUNT_OF(triangles));
}
