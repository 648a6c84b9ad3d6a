/* The tiles and links of the walkable surface in a checkpoint. Its cells are made again from them.
 * A surface that is baked into a level comes back with the occluder that places it. */
#include "sim/checkpoint/mesh_names.h"
#include "sim/world/surface.h"

struct stored_tile {
    struct walkable_tile tile;
    const char *mesh_hash;
};

static const struct column tile_columns[] = {
    COLUMN("id", struct stored_tile, tile.id, U64, ANY),
    COLUMN("at", struct stored_tile, tile.at, VEC3, PLACE),
    COLUMN("rotation", struct stored_tile, tile.rotation, QUAT, DIRECTION),
    COLUMN("scale", struct stored_tile, tile.scale, VEC3, -1e6, 1e6),
    COLUMN("mesh_id", struct stored_tile, tile.mesh_id, U64, ANY),
    COLUMN("mesh_hash", struct stored_tile, mesh_hash, TEXT, ANY),
};

static bool load_tile(struct checkpoint_loader *loader, void *record)
{
    struct stored_tile *stored = record;
    struct walkable_tile *tile = &stored->tile;
    if (tile->id == 0 || !stored->mesh_hash)
        return inconsistent(loader, "an impossible tile");
    return load_mesh(loader, stored->mesh_hash, tile->awaited_hash, &tile->model) &&
           surface_put_tile(&loader->sim->world, *tile, loader->error);
}

static const struct record_kind tile_kind =
    RECORD_KIND("walkable", struct stored_tile, tile_columns, load_tile);

static const struct column link_columns[] = {
    COLUMN("id", struct walkable_link, id, U64, ANY),
    COLUMN("from", struct walkable_link, from, VEC3, PLACE),
    COLUMN("to", struct walkable_link, to, VEC3, PLACE),
    COLUMN("both_ways", struct walkable_link, both_ways, BOOL, ANY),
};

static bool load_link(struct checkpoint_loader *loader, void *record)
{
    const struct walkable_link *link = record;
    return surface_put_link(&loader->sim->world, *link, loader->error);
}

static const struct record_kind link_kind =
    RECORD_KIND("link", struct walkable_link, link_columns, load_link);

void save_walkable(const struct world *world, struct archive_writer *writer)
{
    array_for(tile, &world->tiles.all) {
        struct hash_text hash = mesh_hash_text(tile->model, tile->awaited_hash);
        if (tile->origin == TILE_PLACED)
            archive_write(writer, &tile_kind.type, &(struct stored_tile){*tile, hash.digits});
    }
    array_for(link, &world->tiles.links)
        archive_write(writer, &link_kind.type, link);
}

const struct record_kind *const walkable_records[] = {&tile_kind, &link_kind, NULL};
