#include "sim/geometry/eye_cache.h"

size_t eye_cache_size(const struct eye_cache *cache)
{
    return sizeof *cache + cache->size;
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
