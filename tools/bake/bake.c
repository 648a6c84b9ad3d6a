/* The level is cut into square tiles, and only those with some floor in them are baked, one at a
 * time. So memory is bounded, and empty space costs nothing. Each tile's geometry is given to
 * Recast relative to the tile, since floats are too coarse far from the origin. */
#include "bake/bake.h"

#include "bake/recast.h"
#include "base/exact_math.h"
#include "base/id_map.h"
#include "import/progress.h"

#include <inttypes.h>

enum {
    TRIANGLES_MAX = 20000000,
    TILE_VOXELS = 256,
    TILES_MAX = 16384,
    /* Recast's authors advise two or three voxels to the agent's radius. */
    RADIUS_VOXELS = 2,
    BORDER_VOXELS = RADIUS_VOXELS + 3,
    TILE_ORIGIN = 1 << 24
};

struct bake_tile {
    int32_t x, z;
    ARRAY(uint32_t) triangles;
    ARRAY(uint32_t) solids;
    double low_m, high_m; /* of its floors */
};

struct baker {
    const struct bake_input *input;
    const struct bake_agent *agent;
    double voxel_m, least_rise; /* of a floor's unit normal */
    bool floors_face_down;
    ARRAY(struct bake_tile) tiles;
    struct id_map tile_indices;
    /* Of the tile in hand. */
    struct vec3 origin;
    ARRAY(struct recast_triangle) triangles;
    ARRAY(struct recast_span) spans;
    struct level_mesh *surface;
};

bool bake_add_level(struct bake_input *input, const struct level *level,
                    const struct affine *placement, bake_filter filter, const void *context,
                    struct error *error)
{
    uint64_t total = input->triangles.count + level_triangle_count(level);
    if (total > TRIANGLES_MAX)
        return error_set(error,
                         "it has %" PRIu64 " triangles to bake, but the limit is %d; split it into "
                         "chunks, or upload the game's own navigation mesh",
                         total, TRIANGLES_MAX);
    for (uint32_t index = 0; index < level->instances.count; index++) {
        const struct level_instance *instance = &level->instances.items[index];
        const struct level_mesh *mesh = &level->meshes.items[instance->mesh];
        struct affine own = affine_from(instance->matrix), whole = affine_multiply(placement, &own);
        bool mirrors = affine_determinant(&whole) < 0;
        array_for(triangle, &mesh->triangles) {
            if (filter && !filter(context, index, triangle->part))
                continue;
            struct bake_triangle *added = array_add(&input->triangles);
            for (int i = 0; i < 3; i++)
                added->corners[mirrors ? 2 - i : i] =
                    affine_point(&whole, level_vertex_at(mesh, triangle->corners[i]));
        }
    }
    return true;
}

void bake_input_free(struct bake_input *input)
{
    array_free(&input->triangles);
    array_free(&input->solids);
}

static bool is_floor(const struct baker *baker, const struct bake_triangle *triangle)
{
    const struct vec3 *corners = triangle->corners;
    struct vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return (baker->floors_face_down ? -normal.y : normal.y) >
           baker->least_rise * vec3_length(normal);
}

static struct bounds triangle_bounds(const struct bake_triangle *triangle)
{
    const struct vec3 *corners = triangle->corners;
    return bounds_with(bounds_with((struct bounds){corners[0], corners[0]}, corners[1]),
                       corners[2]);
}

struct tile_range {
    int32_t first_x, last_x, first_z, last_z;
};

static int32_t tile_coordinate(const struct baker *baker, double metres)
{
    return (int32_t)floor(
        clamp(metres / (TILE_VOXELS * baker->voxel_m), 1 - TILE_ORIGIN, TILE_ORIGIN));
}

/* The tiles whose borders a box reaches. */
static struct tile_range tiles_under(const struct baker *baker, struct bounds bounds)
{
    double border_m = BORDER_VOXELS * baker->voxel_m;
    return (struct tile_range){tile_coordinate(baker, bounds.min.x - border_m),
                               tile_coordinate(baker, bounds.max.x + border_m),
                               tile_coordinate(baker, bounds.min.z - border_m),
                               tile_coordinate(baker, bounds.max.z + border_m)};
}

static uint64_t tile_key(int32_t x, int32_t z)
{
    return (uint64_t)(z + TILE_ORIGIN) << 32 | (uint64_t)(x + TILE_ORIGIN);
}

/* Makes the tiles under something that can be stood on. False if there would be too many. */
static bool add_floor(struct baker *baker, struct bounds bounds)
{
    struct tile_range range = tiles_under(baker, bounds);
    for (int32_t z = range.first_z; z <= range.last_z; z++)
        for (int32_t x = range.first_x; x <= range.last_x; x++) {
            uint32_t index = id_map_find(&baker->tile_indices, tile_key(x, z));
            if (index == NO_INDEX && baker->tiles.count == TILES_MAX)
                return false;
            if (index == NO_INDEX) {
                index = (uint32_t)baker->tiles.count;
                id_map_put(&baker->tile_indices, tile_key(x, z), index);
                array_push(&baker->tiles,
                           (struct bake_tile){x, z, .low_m = INFINITY, .high_m = -INFINITY});
            }
            struct bake_tile *tile = &baker->tiles.items[index];
            tile->low_m = lesser(tile->low_m, bounds.min.y);
            tile->high_m = greater(tile->high_m, bounds.max.y);
        }
    return true;
}

static bool add_floors(struct baker *baker)
{
    array_for(triangle, &baker->input->triangles)
        if (is_floor(baker, triangle) && !add_floor(baker, triangle_bounds(triangle)))
            return false;
    array_for(solid, &baker->input->solids)
        if (!add_floor(baker, shape_bounds(&(*solid)->shape)))
            return false;
    return true;
}

static void give_to_tile(struct bake_tile *tile, uint32_t index, bool is_solid)
{
    if (is_solid)
        array_push(&tile->solids, index);
    else
        array_push(&tile->triangles, index);
}

/* It looks through the tiles or the box, whichever has fewer: a sky box is far wider than a level.
 */
static void give_to_tiles(struct baker *baker, struct bounds bounds, uint32_t index, bool is_solid)
{
    struct tile_range range = tiles_under(baker, bounds);
    if ((double)(range.last_x - range.first_x + 1) * (range.last_z - range.first_z + 1) >
        (double)baker->tiles.count) {
        array_for(tile, &baker->tiles)
            if (tile->x >= range.first_x && tile->x <= range.last_x && tile->z >= range.first_z &&
                tile->z <= range.last_z)
                give_to_tile(tile, index, is_solid);
        return;
    }
    for (int32_t z = range.first_z; z <= range.last_z; z++)
        for (int32_t x = range.first_x; x <= range.last_x; x++) {
            uint32_t tile = id_map_find(&baker->tile_indices, tile_key(x, z));
            if (tile != NO_INDEX)
                give_to_tile(&baker->tiles.items[tile], index, is_solid);
        }
}

static void list_triangles(struct baker *baker, const struct bake_tile *tile)
{
    baker->triangles.count = 0;
    if (!baker->input->triangles.items) /* there are only solids */
        return;
    array_for(index, &tile->triangles) {
        const struct bake_triangle *triangle = &baker->input->triangles.items[*index];
        struct recast_triangle local = {.walkable = is_floor(baker, triangle)};
        for (int i = 0; i < 3; i++) {
            struct vec3 corner = vec3_sub(triangle->corners[i], baker->origin);
            local.corners[i][0] = (float)corner.x;
            local.corners[i][1] = (float)corner.y;
            local.corners[i][2] = (float)corner.z;
        }
        array_push(&baker->triangles, local);
    }
}

/* Where a solid is met by a plumb line through a voxel's middle, from this height above the tile.
 */
static bool plumb(const struct baker *baker, const struct slot *solid, int x, int z,
                  double height_m, struct chord *chord)
{
    struct vec3 foot = vec3_add(
        baker->origin, (struct vec3){(x + 0.5) * baker->voxel_m, 0, (z + 0.5) * baker->voxel_m});
    return slot_meets_solid(solid, (struct vec3){foot.x, foot.y + height_m, foot.z}, foot, chord);
}

static bool top_is_floor(const struct baker *baker, const struct slot *solid, int x, int z,
                         double height_m, const struct chord *own)
{
    struct chord along_x, along_z;
    if (!plumb(baker, solid, x + 1, z, height_m, &along_x) ||
        !plumb(baker, solid, x, z + 1, height_m, &along_z))
        return false;
    struct vec3 normal = {along_x.distance_m - own->distance_m, baker->voxel_m,
                          along_z.distance_m - own->distance_m};
    return normal.y > baker->least_rise * vec3_length(normal);
}

static int voxel_at(const struct baker *baker, double metres)
{
    return (int)clamp(metres / baker->voxel_m, 0, TILE_VOXELS + 2 * BORDER_VOXELS - 1);
}

/* Triangles alone would leave a floor inside a solid that stands on one. */
static void list_spans(struct baker *baker, const struct slot *solid, double height_m)
{
    struct bounds bounds = shape_bounds(&solid->shape);
    struct vec3 min = vec3_sub(bounds.min, baker->origin),
                max = vec3_sub(bounds.max, baker->origin);
    for (int z = voxel_at(baker, min.z); z <= voxel_at(baker, max.z); z++)
        for (int x = voxel_at(baker, min.x); x <= voxel_at(baker, max.x); x++) {
            struct chord chord;
            if (!plumb(baker, solid, x, z, height_m, &chord))
                continue;
            double top_m = height_m - chord.distance_m;
            array_push(&baker->spans,
                       (struct recast_span){x, z, (float)greater(0, top_m - chord.depth_m),
                                            (float)top_m,
                                            top_is_floor(baker, solid, x, z, height_m, &chord)});
        }
}

static void take_triangle(void *context, const float *a, const float *b, const float *c)
{
    struct baker *baker = context;
    const float *corners[] = {a, b, c};
    uint32_t first = (uint32_t)baker->surface->vertices.count;
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        array_push(&baker->surface->vertices,
                   (struct level_vertex){(float)(baker->origin.x + corners[i][0]),
                                         (float)(baker->origin.y + corners[i][1]),
                                         (float)(baker->origin.z + corners[i][2])});
    array_push(&baker->surface->triangles, (struct level_triangle){{first, first + 1, first + 2}});
}

static bool bake_tile(struct baker *baker, const struct bake_tile *tile, struct error *error)
{
    const struct bake_agent *agent = baker->agent;
    /* Whole metres keep the voxels of neighbouring tiles level with one another. */
    baker->origin = (struct vec3){((double)tile->x * TILE_VOXELS - BORDER_VOXELS) * baker->voxel_m,
                                  floor(tile->low_m) - 1,
                                  ((double)tile->z * TILE_VOXELS - BORDER_VOXELS) * baker->voxel_m};
    double height_m = tile->high_m + agent->height_m + 1 - baker->origin.y;
    list_triangles(baker, tile);
    baker->spans.count = 0;
    array_for(index, &tile->solids)
        list_spans(baker, baker->input->solids.items[*index], height_m);
    struct recast_tile job = {.side = TILE_VOXELS + 2 * BORDER_VOXELS,
                              .border = BORDER_VOXELS,
                              .voxel_m = (float)baker->voxel_m,
                              .height_m = (float)height_m,
                              .agent_radius = RADIUS_VOXELS,
                              .agent_height_m = (float)agent->height_m,
                              .agent_step_m = (float)agent->step_m,
                              .triangles = baker->triangles.items,
                              .triangle_count = baker->triangles.count,
                              .spans = baker->spans.items,
                              .span_count = baker->spans.count,
                              .emit = take_triangle,
                              .context = baker};
    return recast_bake_tile(&job) ||
           error_set(error,
                     "Recast cannot bake the part from x = %.0f, z = %.0f (glTF metres), which has "
                     "too much detail; try a larger agent radius",
                     baker->origin.x, baker->origin.z);
}

static bool plan_tiles(struct baker *baker, struct error *error)
{
    const struct bake_input *input = baker->input;
    array_reserve(&baker->tiles, 1);
    bool fits = add_floors(baker);
    /* Rays do not mind which way triangles face, so a level that is inside out goes unnoticed. */
    if (fits && baker->tiles.count == 0) {
        baker->floors_face_down = true;
        fits = add_floors(baker);
    }
    double tile_m = TILE_VOXELS * baker->voxel_m;
    if (!fits)
        return error_set(error,
                         "its floors cover more than the %.1f square kilometres that can be baked "
                         "for an agent of this radius; check its units, or split it into chunks",
                         TILES_MAX * tile_m * tile_m / 1e6);
    array_for(triangle, &input->triangles)
        give_to_tiles(baker, triangle_bounds(triangle),
                      (uint32_t)(triangle - input->triangles.items), false);
    array_for(solid, &input->solids)
        give_to_tiles(baker, shape_bounds(&(*solid)->shape),
                      (uint32_t)(solid - input->solids.items), true);
    return true;
}

static void baker_free(struct baker *baker)
{
    array_for(tile, &baker->tiles) {
        array_free(&tile->triangles);
        array_free(&tile->solids);
    }
    array_free(&baker->tiles);
    id_map_free(&baker->tile_indices);
    array_free(&baker->triangles);
    array_free(&baker->spans);
}

bool bake_surface(const struct bake_input *input, const struct bake_agent *agent,
                  struct level_mesh *surface, struct error *error)
{
    if (!recast_is_present())
        return error_set(error, "baking a walkable surface needs Recast, and this build has none; "
                                "build with -Drecast=enabled, or upload a navigation mesh");
    surface->vertices.count = surface->triangles.count = 0;
    struct baker baker = {input, agent, agent->radius_m / RADIUS_VOXELS,
                          exact_cos_deg(agent->slope_deg), .surface = surface};
    struct progress progress = progress_start("Baking the walkable surface");
    bool good = plan_tiles(&baker, error);
    for (size_t i = 0; good && i < baker.tiles.count; i++) {
        progress_update(&progress, i, baker.tiles.count);
        good = bake_tile(&baker, &baker.tiles.items[i], error);
    }
    progress_end(&progress);
    baker_free(&baker);
    return good && (surface->triangles.count > 0 ||
                    error_set(error,
                              "nowhere in it is walkable for an agent %g m wide and %g m tall, on "
                              "slopes of up to %g degrees; check that it has a floor, and its "
                              "units and axes",
                              2 * agent->radius_m, agent->height_m, agent->slope_deg));
}
