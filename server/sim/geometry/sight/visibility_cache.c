#include "sim/geometry/sight/visibility_cache.h"

#include "base/prefetch.h"

void visibility_cache_prefetch(const struct visibility_cache *cache)
{
    prefetch_varying(cache->occluders, cache->occluder_count * sizeof *cache->occluders);
    prefetch_varying(visibility_cache_entries(cache),
                     cache->entry_count * sizeof(struct cache_entry));
}

/* It assumes that all last occluders are in the first one's mesh, as they nearly always are.
 * Otherwise it fetches the wrong facets, which is harmless. */
void visibility_cache_prefetch_facets(const struct visibility_cache *cache,
                                      const struct scene *scene)
{
    if (cache->occluder_count == 0)
        return;
    const struct slot *slot = &scene->slots.items[cache->occluders[0].mesh.slot];
    if (slot->generation > cache->generation || !slot->placement.mesh)
        return;
    const struct facet_mesh *mesh = slot->placement.mesh;
    for (unsigned i = 0; i < cache->occluder_count; i++)
        if (cache->occluders[i].facet / FACET_KINDS < mesh->block_count)
            facet_prefetch(mesh->blocks, cache->occluders[i].facet);
    PREFETCH_KEEP();
}

struct visibility_cache *visibility_cache_grow(struct visibility_cache *cache,
                                               const struct scene *scene)
{
    uint32_t capacity = (cache ? cache->capacity / 3 * 4 : 0) + 2 * sizeof(struct cache_entry);
    capacity -= capacity % sizeof(struct last_occluder);
    struct visibility_cache *grown = memory_alloc(1, sizeof *grown + capacity);
    *grown = cache ? *cache : (struct visibility_cache){scene->generation};
    grown->capacity = capacity;
    if (cache) {
        memcpy(grown->occluders, cache->occluders,
               cache->occluder_count * sizeof *cache->occluders);
        memcpy(visibility_cache_entries(grown), visibility_cache_entries(cache),
               cache->entry_count * sizeof(struct cache_entry));
    }
    memory_free(cache);
    return grown;
}
