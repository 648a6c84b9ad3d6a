#include "sim/geometry/eye_cache.h"

#include "base/prefetch.h"

size_t eye_cache_size(const struct eye_cache *cache)
{
    return sizeof *cache + cache->size;
}

static inline void warm_facet(const struct mesh *mesh, uint32_t facet)
{
    if (facet / 2 >= mesh->block_count)
        return;
    __builtin_prefetch(&mesh->blocks[facet / 2]);
    __builtin_prefetch(&mesh->blocks[facet / 2 + 1]);
}

/* Only in the first memo's mesh, which is nearly always that of all. For the others it fetches the
 * wrong facets, which is harmless. */
void eye_cache_warm(const struct eye_cache *cache, const struct scene *scene)
{
    if (cache->size == 0)
        return;
    const struct slot *slot = &scene->slots.items[memo_at(cache, 0)->slot];
    if (slot->generation != memo_at(cache, 0)->generation || !slot->placement.mesh)
        return;
    const struct mesh *mesh = slot->placement.mesh;
    size_t place = 0;
    for (; place < cache->blocked_size; place += SHORT_MEMO_SIZE)
        warm_facet(mesh, memo_at(cache, place)->facets[0]);
    for (; place < cache->size; place += sizeof(struct memo))
        for (unsigned i = 0; i < memo_at(cache, place)->count; i++)
            warm_facet(mesh, memo_at(cache, place)->facets[i]);
    PREFETCH_KEEP();
}

void eye_cache_store(struct eye_cache **cache, const void *blocked, size_t blocked_size,
                     const struct memo *open, size_t open_count)
{
    size_t size = blocked_size + open_count * sizeof *open, needed = size + sizeof *open;
    if (!*cache || (*cache)->capacity < needed) {
        size_t capacity = needed + needed / 4;
        free(*cache);
        *cache = memory_alloc(1, sizeof **cache + capacity);
        (*cache)->capacity = (uint32_t)capacity;
    }
    memcpy((*cache)->memos, blocked, blocked_size);
    memcpy((char *)(*cache)->memos + blocked_size, open, open_count * sizeof *open);
    (*cache)->size = (uint32_t)size;
    (*cache)->blocked_size = (uint32_t)blocked_size;
}
