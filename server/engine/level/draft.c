#include "engine/level/draft.h"

#include "base/coordinates.h"
#include "base/id_map.h"

#define ORIGIN_STEP_M 1024.0

void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c, uint32_t part,
                        bool mirrored)
{
    array_push(&draft->triangles,
               (struct level_triangle){{a, mirrored ? c : b, mirrored ? b : c}, part});
}

/* Never further out than any vertex. A game's floats then stay exact, and so chunks that meet in
 * the game meet here, whatever their origins. */
static double origin_between(double least, double most)
{
    double nearest = least > 0 ? least : most < 0 ? most : 0;
    return trunc(nearest / ORIGIN_STEP_M) * ORIGIN_STEP_M + 0.0;
}

static struct vec3 choose_origin(const struct draft *draft)
{
    if (draft->vertices.count == 0)
        return (struct vec3){0};
    struct vec3 least = draft->vertices.items[0], most = least;
    array_for(at, &draft->vertices) {
        least =
            (struct vec3){lesser(least.x, at->x), lesser(least.y, at->y), lesser(least.z, at->z)};
        most =
            (struct vec3){greater(most.x, at->x), greater(most.y, at->y), greater(most.z, at->z)};
    }
    return (struct vec3){origin_between(least.x, most.x), origin_between(least.y, most.y),
                         origin_between(least.z, most.z)};
}

static void drop_unused_vertices(struct draft *draft)
{
    uint32_t *places = memory_alloc(draft->vertices.count, sizeof *places), kept = 0;
    array_for(triangle, &draft->triangles)
        for (int i = 0; i < 3; i++)
            places[triangle->corners[i]] = NO_INDEX;
    for (size_t i = 0; i < draft->vertices.count; i++) {
        if (places[i] != NO_INDEX)
            continue;
        draft->vertices.items[kept] = draft->vertices.items[i];
        places[i] = kept++;
    }
    draft->vertices.count = kept;
    array_for(triangle, &draft->triangles)
        for (int i = 0; i < 3; i++)
            triangle->corners[i] = places[triangle->corners[i]];
    memory_free(places);
}

struct level_instance draft_finish(struct draft *draft, struct level *level)
{
    drop_unused_vertices(draft);
    struct vec3 origin = choose_origin(draft);
    struct level_mesh mesh = {0};
    mesh.vertices.count = mesh.vertices.capacity = draft->vertices.count;
    mesh.vertices.items = memory_alloc(mesh.vertices.count, sizeof *mesh.vertices.items);
    for (size_t i = 0; i < mesh.vertices.count; i++) {
        struct vec3 at = vec3_sub(draft->vertices.items[i], origin);
        mesh.vertices.items[i] = (struct level_vertex){(float)at.x, (float)at.y, (float)at.z};
    }
    mesh.triangles.count = mesh.triangles.capacity = draft->triangles.count;
    mesh.triangles.items =
        memory_resize(draft->triangles.items, mesh.triangles.count, sizeof *mesh.triangles.items);
    draft->triangles.items = NULL;
    draft_free(draft);
    array_push(&level->meshes, mesh);
    return (struct level_instance){
        .matrix = {{1, 0, 0, origin.x}, {0, 1, 0, origin.y}, {0, 0, 1, origin.z}},
        .mesh = (uint32_t)level->meshes.count - 1};
}

void draft_free(struct draft *draft)
{
    array_free(&draft->vertices);
    array_free(&draft->triangles);
}

bool draft_check_position(struct vec3 position, struct error *error)
{
    if (!vec3_is_finite(position))
        return error_set(error, "a coordinate is not a finite number");
    if (vec3_largest(position) > COORDINATE_LIMIT_M)
        return error_set(error, "a coordinate is %.9g m from the origin, but the limit is %g m",
                         vec3_largest(position), COORDINATE_LIMIT_M);
    return true;
}
