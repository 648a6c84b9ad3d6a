/* A checkpoint names each mesh by its hash, in hexadecimal. */
#pragma once

#include "sim/checkpoint/records.h"

struct hash_text {
    char digits[2 * MODEL_HASH_BYTES + 1];
};

/* Of the model, or if that is NULL, of the mesh that is awaited in its place. */
struct hash_text mesh_hash_text(const struct model *model, const uint8_t awaited[MODEL_HASH_BYTES]);
/* Reads a hash, and finds its model, which is NULL if that has not been uploaded. */
bool load_mesh(struct checkpoint_loader *loader, const char *text, uint8_t hash[MODEL_HASH_BYTES],
               struct model **model);
