#include "sim/geometry/eye_cache.h"

#include "base/prefetch.h"

size_t eye_cache_size(const struct eye_cache *cache)
{
    return sizeof *cache + cache->size;
}

static void warm_facets(const struct scene *scene, const struct memo *memo, unsigned count)
{
    const struct slot *slot = &scene->slots.items[memo->slot];
    if (slot->generation != memo->generation || !slot->placement.mesh)
        return;
    const struct facet_block *blocks = slot->placement.mesh->blocks;
    for (unsigned i = 0; i < count; i++) {
        __builtin_prefetch(&blocks[memo->facets[i] / 2]);
        __builtin_prefetch(&blocks[(memo->facets[i] + 1) / 2]);
    }
    PREFETCH_KEEP();
}

void eye_cache_warm(const struct eye_cache *cache, const struct scene *scene)
{
    size_t place = 0;
    for (; place < cache->blocked_size; place += SHORT_MEMO_SIZE)
        warm_facets(scene, memo_at(cache, place), 1);
    for (; place < cache->size; place += sizeof(struct memo))
        warm_facets(scene, memo_at(cache, place), memo_at(cache, place)->count);
}

void eye_cache_store(struct eye_cache **cache, const void *blocked, size_t blocked_size,
                     const struct memo *open, size_t open_count)
{
    size_t size = blocked_size + open_count * sizeof *open, needed = size + sizeof *open;
    if (!*cache || (*cache)->capacity < needed) {
        free(*cache);
        *cache = memory_alloc(1, sizeof **cache + 2 * needed);
        (*cache)->capacity = (uint32_t)(2 * needed);
    }
    memcpy((*cache)->memos, blocked, blocked_size);
    memcpy((char *)(*cache)->memos + blocked_size, open, open_count * sizeof *open);
    (*cache)->size = (uint32_t)size;
    (*cache)->blocked_size = (uint32_t)blocked_size;
}
