#include "sim/geometry/eye_cache.h"

#include "base/prefetch.h"

void eye_cache_prefetch(const struct eye_cache *cache)
{
    prefetch_varying(cache->walls, cache->wall_count * sizeof *cache->walls);
    prefetch_varying(eye_cache_memos(cache), cache->memo_count * sizeof(struct memo));
}

/* Only in the first wall's mesh, which is nearly always that of all. For the others it fetches the
 * wrong facets, which is harmless. */
void eye_cache_warm(const struct eye_cache *cache, const struct scene *scene)
{
    if (cache->wall_count == 0)
        return;
    const struct slot *slot = &scene->slots.items[cache->walls[0].mesh.slot];
    if (slot->generation > cache->generation || !slot->placement.mesh)
        return;
    const struct mesh *mesh = slot->placement.mesh;
    for (unsigned i = 0; i < cache->wall_count; i++)
        if (cache->walls[i].facet / FACET_KINDS < mesh->block_count)
            facet_prefetch(mesh->blocks, cache->walls[i].facet);
    PREFETCH_KEEP();
}

struct eye_cache *eye_cache_grow(struct eye_cache *cache, const struct scene *scene)
{
    uint32_t capacity = (cache ? cache->capacity / 3 * 4 : 0) + 2 * sizeof(struct memo);
    capacity -= capacity % sizeof(struct wall);
    struct eye_cache *grown = memory_alloc(1, sizeof *grown + capacity);
    *grown = cache ? *cache : (struct eye_cache){scene->generation};
    grown->capacity = capacity;
    if (cache) {
        memcpy(grown->walls, cache->walls, cache->wall_count * sizeof *cache->walls);
        memcpy(eye_cache_memos(grown), eye_cache_memos(cache),
               cache->memo_count * sizeof(struct memo));
    }
    memory_free(cache);
    return grown;
}
