/* Cooked levels on the disk. Errors start with the path. */
#pragma once

#include "engine/level/cooked.h"

/* Gives a level that has passed level_check, or fails and leaves it empty. */
bool cooked_read(const char *path, struct level *level, uint8_t hash[MODEL_HASH_BYTES],
                 struct error *error);
/* Readers of `path` find the old file or the whole new one, even after a crash. */
bool cooked_write(const char *path, const struct level *level, struct error *error);
