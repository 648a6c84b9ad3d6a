/* A level made ready for rays. It never changes once built, so any thread may share it. */
#pragma once

#include "sim/geometry/level.h"

enum {
    MODEL_HASH_BYTES = 32
};

struct model;
typedef ARRAY(struct model *) model_array;

/* Takes over `level`, which has passed level_check, and leaves it empty. Slow: keep it off the
 * loop thread. `hash` is that of the cooked bytes; checkpoints and recordings name it by that. */
struct model *model_build(struct level *level, const uint8_t hash[MODEL_HASH_BYTES]);
struct model *model_retain(struct model *model);
/* Frees it with the last reference. NULL is allowed. */
void model_release(struct model *model);

/* Whether anyone but the caller holds a reference. */
bool model_is_shared(const struct model *model);

const uint8_t *model_hash(const struct model *model);
/* What it was built from, unchanged. */
const struct level *model_level(const struct model *model);

/* A surface is an object name and a material name as they occur in the model, counting the names
 * that instances give. The world maps each to a perception material. */
size_t model_surface_count(const struct model *model);
struct level_part model_surface(const struct model *model, size_t surface);
