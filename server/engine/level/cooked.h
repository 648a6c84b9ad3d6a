/* Cooked levels: the only level files that the daemon reads. docs/levels.md has the layout. */
#pragma once

#include "sim/geometry/model.h"

#define COOKED_EXTENSION ".plevel"
#define COOKED_MAX_BYTES ((size_t)1 << 30)

/* Whether the bytes start as a cooked level does, of any version. */
bool cooked_recognise(const void *bytes, size_t size);

/* The hash that the bytes give for themselves, unchecked; NULL if they are too short to have one.
 */
const uint8_t *cooked_stated_hash(const void *bytes, size_t size);

/* Replaces `bytes`. `level` has passed level_check; equal levels give equal bytes. */
void cooked_encode(const struct level *level, byte_array *bytes, uint8_t hash[MODEL_HASH_BYTES]);
/* The hash that cooked_encode would give. */
void cooked_hash(const struct level *level, uint8_t hash[MODEL_HASH_BYTES]);

/* Takes any bytes. Gives a level that has passed level_check, or fails and leaves it empty. */
bool cooked_decode(const void *bytes, size_t size, struct level *level,
                   uint8_t hash[MODEL_HASH_BYTES], struct error *error);
