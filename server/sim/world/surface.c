#include "sim/world/surface.h"

#include "sim/world/world.h"

#include <inttypes.h>

bool surface_put_tile(struct world *world, struct walkable_tile tile, struct error *error)
{
    const struct walkable_tile *old = tiles_find(&world->tiles, tile.origin, tile.id);
    if (!old && !within_limit(world->tiles.all.count, world->limits.walkable_tiles,
                              "walkable_tiles", error))
        return false;
    if (old && tile_is_same_floor(old, &tile)) {
        tile.bounds = old->bounds;
        tile.size_m2 = old->size_m2;
    } else {
        tile_measure(&tile);
    }
    if (!bounds_is_empty(tile.bounds) && !(bounds_reach(tile.bounds) <= COORDINATE_LIMIT_M))
        return error_set(error,
                         "its walkable surface reaches %.0f m from the origin, but the limit is "
                         "%.0f m; check its units and scale",
                         bounds_reach(tile.bounds), (double)COORDINATE_LIMIT_M);
    double total_m2 = world->tiles.size_m2 - (old ? old->size_m2 : 0) + tile.size_m2;
    if (total_m2 > world->limits.walkable_m2)
        return error_set(error,
                         "the walkable surface would cover %.0f square metres, but the limit is "
                         "%" PRIu32 " (limits.walkable_m2); check its units and scale",
                         total_m2, world->limits.walkable_m2);
    world->unchecked.surface |= world->tiles.all.count == 0;
    tiles_put(&world->tiles, &tile);
    return true;
}

bool surface_follow_occluder(struct world *world, const struct occluder *occluder,
                             struct error *error)
{
    const struct shape *shape = &occluder->shape;
    if (occluder->enabled && shape->model &&
        model_level(shape->model)->walkable.triangles.count > 0)
        return surface_put_tile(world,
                                (struct walkable_tile){occluder->id, TILE_OF_LEVEL, shape->model,
                                                       shape->center, shape->size, shape->rotation},
                                error);
    tiles_remove(&world->tiles, TILE_OF_LEVEL, occluder->id);
    return true;
}

void surface_note_occluder(struct world *world, const struct occluder *old,
                           const struct occluder *fresh)
{
    struct error error;
    if (fresh->id == 0) {
        tiles_remove(&world->tiles, TILE_OF_LEVEL, old->id);
    } else if (!surface_follow_occluder(world, fresh, &error)) {
        /* An item would have been refused by now, so its mesh has been uploaded again. */
        tiles_remove(&world->tiles, TILE_OF_LEVEL, fresh->id);
        error_format(&world->unchecked.complaint, "occluder %" PRIu64 " has lost its surface: %s",
                     fresh->id, error.message);
    }
    if (world->walkable.cell_count > 0 && occluder_stands(old))
        walkable_disturb(&world->walkable, shape_bounds(&old->shape));
    if (world->walkable.cell_count > 0 && occluder_stands(fresh))
        walkable_disturb(&world->walkable, shape_bounds(&fresh->shape));
}

void surface_note_materials(struct world *world)
{
    struct vec3 max = {INFINITY, INFINITY, INFINITY};
    walkable_disturb(&world->walkable, (struct bounds){vec3_scale(max, -1), max});
}

struct tile_settings {
    struct walkable_tile tile;
    uint64_t mesh;
};

#define ROW(key, member, ...) SETTING_AS(key, struct tile_settings, member, __VA_ARGS__)

static const struct setting tile_rows[] = {
    ROW("id", tile.id, ID, 0, 1, 0, "The game's own id for the tile.", .flags = SETTING_REQUIRED),
    ROW("mesh.id", mesh, ID, 0, 1, 0,
        "The uploaded triangles of a navigation mesh, or a level with a baked surface."),
    ROW("mesh.at", tile.at, POSITION, 0, 0, 0, "Where the mesh's origin goes."),
    ROW("mesh.rotation", tile.rotation, ROTATION, 0, 0, 0, "How the mesh is turned."),
    ROW("mesh.scale", tile.scale, SCALE, 1, 0, 0, "How the mesh is stretched."),
};

static const struct settings_table tile_table = SETTINGS_TABLE("", struct tile_settings, tile_rows);

static bool apply_walkable(struct world *world, const struct item *item, struct error *error)
{
    const struct walkable_tile *old = tiles_find(&world->tiles, TILE_PLACED, item_id(item));
    struct tile_settings edited;
    settings_reset(&tile_table, &edited);
    if (old)
        edited.tile = *old;
    if (!settings_apply(&walkable_verb.schema, item->fields, item->field_count, world->coordinates,
                        &edited, error))
        return false;
    if (edited.mesh != 0 && !item->model)
        return error_set(error, "mesh.id is %" PRIu64 ", but no such mesh was uploaded",
                         edited.mesh);
    if (edited.mesh != 0) {
        edited.tile.model = item->model;
        edited.tile.mesh_id = edited.mesh;
    }
    if (!old && edited.mesh == 0)
        return error_set(error, "it is new, and needs mesh.id");
    return surface_put_tile(world, edited.tile, error);
}

const struct world_verb walkable_verb = {{"walkable",
                                          "Places or replaces a tile of the walkable surface.",
                                          {&tile_table},
                                          VERB_DEFINES("id")},
                                         STAGE_CHANGE,
                                         apply_walkable};

static const struct settings_table tile_removal_table = {
    .prefix = "", .rows = tile_rows, .count = 1, .size = sizeof(struct tile_settings)};

static bool apply_remove_walkable(struct world *world, const struct item *item, struct error *error)
{
    struct tile_settings removal;
    return world_read(world, &remove_walkable_verb.schema, item, &removal, error) &&
           (tiles_remove(&world->tiles, TILE_PLACED, removal.tile.id) ||
            error_set(error, "there is no such tile"));
}

const struct world_verb remove_walkable_verb = {{"remove_walkable",
                                                 "Removes a tile of the walkable surface.",
                                                 {&tile_removal_table},
                                                 VERB_REMOVES("walkable")},
                                                STAGE_CHANGE,
                                                apply_remove_walkable};

bool surface_put_link(struct world *world, struct walkable_link link, struct error *error)
{
    if (!tiles_find_link(&world->tiles, link.id) &&
        !within_limit(world->tiles.links.count, world->limits.links, "links", error))
        return false;
    tiles_put_link(&world->tiles, link);
    return true;
}

static const struct setting link_rows[] = {
    REQUIRED_ID(struct walkable_link, id, "The game's own id for it."),
    SETTING(struct walkable_link, from, POSITION, 0, 0, 0, "Where it starts, on the surface.",
            .flags = SETTING_OPTIONAL),
    SETTING(struct walkable_link, to, POSITION, 0, 0, 0, "Where it ends, on the surface.",
            .flags = SETTING_OPTIONAL),
    SETTING(struct walkable_link, both_ways, BOOL, true, 0, 1,
            "Whether a person can also go back along it. Sound always can."),
};

static const struct settings_table link_table = SETTINGS_TABLE("", struct walkable_link, link_rows);

static bool apply_link(struct world *world, const struct item *item, struct error *error)
{
    const struct walkable_link *old = tiles_find_link(&world->tiles, item_id(item));
    struct walkable_link edited;
    settings_reset(&link_table, &edited);
    if (old)
        edited = *old;
    if (!settings_apply(&link_verb.schema, item->fields, item->field_count, world->coordinates,
                        &edited, error))
        return false;
    if (!is_set(edited.from.x) || !is_set(edited.to.x))
        return error_set(error, "it needs from and to");
    return surface_put_link(world, edited, error);
}

const struct world_verb link_verb = {
    {"link",
     "Creates or edits a ladder or a jump between two places on the walkable surface.",
     {&link_table},
     VERB_DEFINES("id")},
    STAGE_CHANGE,
    apply_link};

static const struct settings_table link_removal_table = {
    .prefix = "", .rows = link_rows, .count = 1, .size = sizeof(struct walkable_link)};

static bool apply_remove_link(struct world *world, const struct item *item, struct error *error)
{
    struct walkable_link removal;
    return world_read(world, &remove_link_verb.schema, item, &removal, error) &&
           (tiles_remove_link(&world->tiles, removal.id) ||
            error_set(error, "there is no such link"));
}

const struct world_verb remove_link_verb = {
    {"remove_link", "Removes a link.", {&link_removal_table}, VERB_REMOVES("link")},
    STAGE_CHANGE,
    apply_remove_link};
