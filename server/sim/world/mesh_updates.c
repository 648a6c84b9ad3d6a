#include "sim/world/mesh_updates.h"

#include "sim/world/surface.h"
#include "sim/world/world.h"

#include <inttypes.h>

static uint64_t key_of(const uint8_t *hash)
{
    uint64_t key;
    memcpy(&key, hash, sizeof key);
    return key | 1; /* the map takes no 0 */
}

void model_index_add(struct model_index *index, struct model *model)
{
    id_map_put(&index->by_hash, key_of(model_hash(model)), (uint32_t)index->models.count);
    array_push(&index->models, model);
}

struct model *model_index_find(const struct model_index *index,
                               const uint8_t hash[MODEL_HASH_BYTES])
{
    uint32_t found = id_map_find(&index->by_hash, key_of(hash));
    struct model *model = found != NO_INDEX ? index->models.items[found] : NULL;
    return model && memcmp(model_hash(model), hash, MODEL_HASH_BYTES) == 0 ? model : NULL;
}

void model_index_free(struct model_index *index)
{
    array_free(&index->models);
    id_map_free(&index->by_hash);
}

bool item_updates_mesh(const struct item *item)
{
    return item->verb[0] == MESH_UPDATE_VERB[0] && strcmp(item->verb, MESH_UPDATE_VERB) == 0;
}

struct mesh_updates {
    const struct item *items;
    struct id_map released, uploaded; /* each id's item */
    struct model_index models;
};

/* The mesh that takes the place of `old`, or NULL if that stays. A released id is cleared. */
static struct model *updated_model(const struct mesh_updates *updates, uint64_t *mesh_id,
                                   const struct model *old, const uint8_t *awaited_hash)
{
    if (id_map_find(&updates->released, *mesh_id) != NO_INDEX)
        *mesh_id = 0;
    uint32_t item = id_map_find(&updates->uploaded, *mesh_id);
    struct model *model = item != NO_INDEX ? updates->items[item].model : NULL;
    if (!model && !old)
        model = model_index_find(&updates->models, awaited_hash);
    bool is_same =
        model && old && memcmp(model_hash(old), model_hash(model), MODEL_HASH_BYTES) == 0;
    return is_same ? NULL : model;
}

static void update_occluder(struct world *world, struct occluder *occluder,
                            const struct mesh_updates *updates)
{
    struct model *model =
        updated_model(updates, &occluder->mesh_id, occluder->shape.model, occluder->awaited_hash);
    if (!model)
        return;
    struct occluder edited = *occluder;
    edited.shape.model = model;
    occluder_put(world, edited);
}

static void update_tile(struct world *world, struct walkable_tile *tile,
                        const struct mesh_updates *updates)
{
    struct model *model = updated_model(updates, &tile->mesh_id, tile->model, tile->awaited_hash);
    if (!model)
        return;
    struct walkable_tile edited = *tile;
    edited.model = model;
    struct error error;
    if (!surface_put_tile(world, edited, &error))
        error_format(&world->unchecked.complaint, "tile %" PRIu64 " keeps its old mesh: %s",
                     tile->id, error.message);
}

void mesh_updates_apply(struct world *world, const struct frame *frame)
{
    struct mesh_updates updates = {.items = frame->items};
    for (uint32_t i = 0; i < frame->item_count; i++) {
        const struct item *item = &frame->items[i];
        if (!item_updates_mesh(item) || item_id(item) == 0)
            continue;
        id_map_put(item->model ? &updates.uploaded : &updates.released, item_id(item), i);
        if (item->model)
            model_index_add(&updates.models, item->model);
    }
    if (updates.uploaded.count + updates.released.count == 0)
        return;
    array_for(occluder, &world->occluders.all)
        if (occluder->id != 0 && occluder->shape.kind == SHAPE_MESH)
            update_occluder(world, occluder, &updates);
    array_for(tile, &world->tiles.all)
        if (tile->origin == TILE_PLACED)
            update_tile(world, tile, &updates);
    id_map_free(&updates.released);
    id_map_free(&updates.uploaded);
    model_index_free(&updates.models);
}
