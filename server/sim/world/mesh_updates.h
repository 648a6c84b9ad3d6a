/* What happens to placed meshes when the game uploads over a mesh's id, or releases it. */
#pragma once

#include "base/id_map.h"
#include "sim/geometry/model.h"
#include "sim/world/frame.h"

struct world;

/* The engine adds an item with this verb and an `id` to a frame, so that a recording has it. With a
 * model, the id has been uploaded; without one, it has been released. No host may send it. */
#define MESH_UPDATE_VERB "mesh.update"

bool item_updates_mesh(const struct item *item);
/* Applies the frame's updates, the releases first, in one pass over the occluders. Those of a
 * released id keep their mesh, and no longer follow the id. */
void mesh_updates_apply(struct world *world, const struct frame *frame);

/* Finds models by their hashes. A zeroed one is empty, and it borrows the models. */
struct model_index {
    model_array models;
    struct id_map by_hash;
};

void model_index_add(struct model_index *index, struct model *model);
/* NULL if there is none. */
struct model *model_index_find(const struct model_index *index,
                               const uint8_t hash[MODEL_HASH_BYTES]);
void model_index_free(struct model_index *index);
