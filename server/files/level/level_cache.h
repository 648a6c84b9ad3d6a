/* The cooked levels that worlds have loaded from files, each built once however many share it.
 *
 * A level is known by its hash, so a file that is cooked again is built again. It lives in a memory
 * account of its own, since it may outlive the world that loaded it. Any thread may call in. */
#pragma once

#include "base/error.h"
#include "sim/geometry/model.h"

struct level_cache;

struct level_cache *level_cache_create(void);
/* Every user must have left. */
void level_cache_destroy(struct level_cache *cache);

/* Gives a reference to the file's model, or NULL. `user` is any address that stands for a world. */
struct model *level_cache_load(struct level_cache *cache, const void *user, const char *path,
                               struct error *error);
/* Says that the user will not touch its models again. It need not have released them, which a
 * world that ran out of memory cannot do. */
void level_cache_leave(struct level_cache *cache, const void *user);
