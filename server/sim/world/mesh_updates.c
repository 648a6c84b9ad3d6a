#include "sim/world/mesh_updates.h"

#include "sim/world/world.h"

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

static void update_occluder(struct world *world, struct occluder *occluder,
                            const struct mesh_updates *updates)
{
    if (id_map_find(&updates->released, occluder->mesh_id) != NO_INDEX)
        occluder->mesh_id = 0;
    uint32_t item = id_map_find(&updates->uploaded, occluder->mesh_id);
    const struct model *old = occluder->shape.model;
    struct model *model = item != NO_INDEX ? updates->items[item].model : NULL;
    if (!model && !old)
        model = model_index_find(&updates->models, occluder->awaited_hash);
    if (!model || (old && memcmp(model_hash(old), model_hash(model), MODEL_HASH_BYTES) == 0))
        return;
    struct occluder edited = *occluder;
    edited.shape.model = model;
    occluder_put(world, edited);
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
    id_map_free(&updates.released);
    id_map_free(&updates.uploaded);
    model_index_free(&updates.models);
}
