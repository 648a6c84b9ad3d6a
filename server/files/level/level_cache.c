#include "files/level/level_cache.h"

#include "engine/level/cooked.h"
#include "system/file_reading.h"
#include "system/thread.h"

/* One user's hold on a level. */
struct level_lease {
    struct level_lease *next;
    const void *user;
};

struct cached_level {
    struct cached_level *next;
    uint8_t hash[MODEL_HASH_BYTES];
    bool building;
    struct memory_account *memory;
    struct model *model; /* the cache's own reference; NULL if the build failed */
    struct level_lease *leases;
};

struct level_cache {
    struct mutex lock; /* guards all of it; nothing is allocated while it is held */
    struct condition built;
    struct cached_level *levels;
};

struct level_cache *level_cache_create(void)
{
    struct level_cache *cache = memory_alloc(1, sizeof *cache);
    *cache = (struct level_cache){MUTEX_INIT, CONDITION_INIT};
    return cache;
}

void level_cache_destroy(struct level_cache *cache)
{
    memory_free(cache);
}

/* With a NULL user, it drops every lease. */
static void drop_leases(struct cached_level *level, const void *user)
{
    for (struct level_lease **link = &level->leases, *lease; (lease = *link);) {
        if (user && lease->user != user) {
            link = &lease->next;
            continue;
        }
        *link = lease->next;
        memory_free(lease);
    }
}

/* Frees the levels that no world uses. */
static void sweep(struct level_cache *cache)
{
    for (struct cached_level **link = &cache->levels, *level; (level = *link);) {
        if (level->building || (level->leases && level->model && model_is_shared(level->model))) {
            link = &level->next;
            continue;
        }
        *link = level->next;
        drop_leases(level, NULL);
        memory_account_destroy(level->memory);
        memory_free(level);
    }
}

void level_cache_leave(struct level_cache *cache, const void *user)
{
    mutex_lock(&cache->lock);
    for (struct cached_level *level = cache->levels; level; level = level->next)
        drop_leases(level, user);
    sweep(cache);
    mutex_unlock(&cache->lock);
}

/* Waits for a level that another world is building. NULL if the cache has none with this hash. */
static struct cached_level *await_level(struct level_cache *cache, const uint8_t *hash)
{
    for (;; condition_wait(&cache->built, &cache->lock)) {
        struct cached_level *level = cache->levels;
        while (level && memcmp(level->hash, hash, MODEL_HASH_BYTES) != 0)
            level = level->next;
        if (!level || !level->building)
            return level;
    }
}

struct level_build {
    const byte_array *bytes;
    struct error *error;
    struct model *model;
};

static void decode_and_build(void *context)
{
    struct level_build *build = context;
    struct level level;
    uint8_t hash[MODEL_HASH_BYTES];
    if (cooked_decode(build->bytes->items, build->bytes->count, &level, hash, build->error))
        build->model = model_build(&level, hash);
}

/* Call with the lock held. It lets go of the lock while it builds. */
static void build_level(struct level_cache *cache, struct cached_level *level,
                        struct level_build *build)
{
    level->building = true;
    level->next = cache->levels;
    cache->levels = level;
    mutex_unlock(&cache->lock);
    level->memory = memory_account_create(NULL);
    if (!level->memory || !memory_run(level->memory, decode_and_build, build))
        error_format(build->error, "there is not enough memory to build it");
    mutex_lock(&cache->lock);
    level->model = build->model;
    level->building = false;
    condition_broadcast(&cache->built);
}

static struct model *share(struct level_cache *cache, const void *user, struct level_build *build)
{
    struct level_lease *lease = memory_alloc(1, sizeof *lease);
    struct cached_level *fresh = memory_alloc(1, sizeof *fresh);
    memory_disown(lease);
    memory_disown(fresh);
    const uint8_t *hash = cooked_stated_hash(build->bytes->items, build->bytes->count);
    if (hash)
        memcpy(fresh->hash, hash, sizeof fresh->hash);

    mutex_lock(&cache->lock);
    struct cached_level *level = await_level(cache, fresh->hash);
    if (level)
        memory_free(fresh);
    else
        build_level(cache, level = fresh, build);
    drop_leases(level, user);
    *lease = (struct level_lease){level->leases, user};
    level->leases = lease;
    struct model *model = level->model ? model_retain(level->model) : NULL;
    sweep(cache);
    mutex_unlock(&cache->lock);
    return model;
}

struct model *level_cache_load(struct level_cache *cache, const void *user, const char *path,
                               struct error *error)
{
    byte_array bytes = {0};
    struct model *model = NULL;
    if (file_read(path, COOKED_MAX_BYTES, &bytes, error)) {
        model = share(cache, user, &(struct level_build){&bytes, error});
        if (!model)
            error_format_prefix(error, "%s: ", path);
    }
    array_free(&bytes);
    return model;
}
