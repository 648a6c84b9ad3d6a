#include "sim/world/level_checks.h"

#include "sim/world/world.h"

#include <inttypes.h>

/* A level may be a few walls with no floor, so a surface may go this far past it. */
#define SURFACE_MARGIN_M 20
#define SURFACE_HEIGHT_MARGIN_M 3
/* Rays this long get out of any wall that a doorway is likely to be in. */
#define PROBE_M 2

enum {
    PROBES = 8,
    /* Overlapping pieces of a wall show a few of the probes a front. */
    PROBES_INSIDE = 6,
    OPENING_WARNINGS_MAX = 16 /* in one frame */
};

static struct bounds fixed_occluder_bounds(const struct world *world)
{
    struct bounds bounds = BOUNDS_EMPTY;
    array_for(occluder, &world->occluders.all)
        if (occluder_stands(occluder) && !occluder->movable && occluder->shape.owner == 0)
            bounds = bounds_join(bounds, shape_bounds(&occluder->shape));
    return bounds;
}

static bool bounds_hold(struct bounds bounds, struct vec3 point, struct vec3 margin)
{
    return point.x >= bounds.min.x - margin.x && point.x <= bounds.max.x + margin.x &&
           point.y >= bounds.min.y - margin.y && point.y <= bounds.max.y + margin.y &&
           point.z >= bounds.min.z - margin.z && point.z <= bounds.max.z + margin.z;
}

static bool surface_looks_misplaced(const struct world *world, struct error *warning)
{
    const struct walkable *walkable = &world->walkable;
    struct bounds level = fixed_occluder_bounds(world), surface = BOUNDS_EMPTY;
    if (walkable->cell_count == 0 && world->tiles.size_m2 > 0) {
        error_format(warning,
                     "the walkable surface covers no ground, as if it stood on edge or were tiny; "
                     "check the world's coordinates (%s) and the mesh's scale",
                     coordinates_names[world->coordinates]);
        return true;
    }
    size_t close = 0;
    struct vec3 margin = {SURFACE_MARGIN_M, SURFACE_HEIGHT_MARGIN_M, SURFACE_MARGIN_M}, min, max;
    array_for(cell, &walkable->cells) {
        close += cell->key != 0 && bounds_hold(level, cell->at, margin);
        surface = cell->key != 0 ? bounds_with(surface, cell->at) : surface;
    }
    /* A few boxes may stand anywhere on a wide surface, but a mesh is likely to be the ground. */
    size_t least_close = scene_mesh_bounds(world->scene, &min, &max) ? walkable->cell_count / 2 : 0;
    if (bounds_is_empty(level) || bounds_is_empty(surface) || close > least_close)
        return false;
    error_format(warning,
                 "the walkable surface lies far from the level: in glTF metres it spans (%.0f, "
                 "%.0f, %.0f) to (%.0f, %.0f, %.0f), and the level (%.0f, %.0f, %.0f) to (%.0f, "
                 "%.0f, %.0f); check the world's coordinates (%s) and where the mesh is placed",
                 surface.min.x, surface.min.y, surface.min.z, surface.max.x, surface.max.y,
                 surface.max.z, level.min.x, level.min.y, level.min.z, level.max.x, level.max.y,
                 level.max.z, coordinates_names[world->coordinates]);
    return true;
}

/* The first thing on the ray that takes something from a sound and stays where it is; or NULL. */
static const struct ray_hit *first_wall(const struct world *world, const ray_hit_array *hits)
{
    array_for(hit, hits)
        if (hit->sound_loss_db > 0 && !world->occluders.all.items[hit->slot].movable)
            return hit;
    return NULL;
}

/* A point is inside a mesh if rays from it meet the backs of faces first. */
static bool is_walled_in(const struct world *world, const struct opening *opening,
                         struct ray_hit *wall)
{
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.slots[0] = id_map_find(&world->occluders.slots, opening->door);
    ray_hit_array hits = {0};
    int inside = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        /* Askew, so that no probe runs along a wall that follows the axes or their diagonals. */
        struct vec3 way = {probe & 1 ? 0.7 : -0.7, probe & 2 ? 0.45 : -0.45,
                           probe & 4 ? 0.55 : -0.55};
        scene_ray_hits(world->scene, opening->at, vec3_along(opening->at, way, PROBE_M), &filter,
                       &hits);
        const struct ray_hit *hit = first_wall(world, &hits);
        if (hit && (hit->side == HIT_SOLID ? hit->distance_m == 0 : hit->side == HIT_BACK)) {
            *wall = *hit;
            inside++;
        }
    }
    array_free(&hits);
    return inside >= PROBES_INSIDE;
}

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct opening_check {
    const struct world *world;
    struct id_map new_slots; /* each plus 1 */
    struct bounds new_bounds;
};

static bool opening_looks_unreachable(const struct opening_check *check,
                                      const struct opening *opening, struct error *warning)
{
    const struct unchecked_level *unchecked = &check->world->unchecked;
    bool is_new = unchecked->openings.count > 0 &&
                  bsearch(&opening->id, unchecked->openings.items, unchecked->openings.count,
                          sizeof opening->id, by_value);
    struct ray_hit wall = {0};
    if ((!is_new && !bounds_hold(check->new_bounds, opening->at, (struct vec3){0})) ||
        !is_walled_in(check->world, opening, &wall) ||
        (!is_new && id_map_find(&check->new_slots, wall.slot + UINT64_C(1)) == NO_INDEX))
        return false;
    struct arena arena = {0};
    error_format(warning,
                 "opening %" PRIu64 " is inside \"%s\", where no sound can reach it; move it to "
                 "the middle of its doorway, or name that occluder as its door",
                 opening->id, ray_hit_name(check->world, &wall, &arena));
    arena_free(&arena);
    return true;
}

static void check_openings(struct world *world, warning_sink warn, void *context)
{
    struct opening_check check = {world, .new_bounds = BOUNDS_EMPTY};
    array_for(slot, &world->unchecked.occluders) {
        const struct occluder *occluder = &world->occluders.all.items[*slot];
        id_map_put(&check.new_slots, *slot + UINT64_C(1), *slot);
        if (occluder_stands(occluder))
            check.new_bounds = bounds_join(check.new_bounds, shape_bounds(&occluder->shape));
    }
    array_sort(&world->unchecked.openings, by_value);
    size_t warnings = 0;
    struct error warning;
    array_for(opening, &world->occluders.openings)
        if (warnings < OPENING_WARNINGS_MAX &&
            opening_looks_unreachable(&check, opening, &warning)) {
            warn(context, warning.message);
            warnings++;
        }
    id_map_free(&check.new_slots);
}

void level_check_placed(struct world *world, warning_sink warn, void *context)
{
    struct unchecked_level *unchecked = &world->unchecked;
    struct error warning;
    if (warn && unchecked->surface && surface_looks_misplaced(world, &warning))
        warn(context, warning.message);
    if (warn && world->occluders.openings.count > 0 &&
        unchecked->openings.count + unchecked->occluders.count > 0)
        check_openings(world, warn, context);
    if (warn && unchecked->complaint.message[0])
        warn(context, unchecked->complaint.message);
    unchecked->complaint.message[0] = '\0';
    unchecked->surface = false;
    unchecked->openings.count = unchecked->occluders.count = 0;
}

void unchecked_level_free(struct unchecked_level *unchecked)
{
    array_free(&unchecked->openings);
    array_free(&unchecked->occluders);
}
