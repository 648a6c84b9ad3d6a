/* What an eye remembers about each target between calls, to use temporal coherence.
 *
 * An entry never holds an answer. It names facets of one placed mesh that are worth testing, and
 * may hold a fat shaft in that mesh's own space. Both are facts about the mesh's triangles,
 * which never change. So nothing that moves, opens or changes material can make an entry wrong.
 * Only replacing or removing the mesh can, and the slot's generation tells when that has
 * happened.
 *
 * Fetching entries from memory costs more than using them, so they are small and packed
 * together. */
#pragma once

#include "sim/geometry/scene_parts.h"

enum {
    /* As many as make an entry 128 bytes, or two cache lines. */
    CACHED_FACETS_MAX = 10
};

struct mesh_ref {
    uint32_t slot, instance;
};

#define NO_MESH ((struct mesh_ref){NO_INDEX, NO_INDEX})

/* The short and most common entry: one facet blocked every segment. */
struct last_occluder {
    uint32_t key;
    struct mesh_ref mesh;
    uint32_t facet;
};

enum cache_entry_state {
    CACHED_BLOCKED,  /* its facets together blocked every segment */
    CACHED_OPEN,     /* some segment got past the mesh; it lists no facets */
    CACHED_FAT_SHAFT /* no segment from `eyes` to `ends` can hit any other facet of the mesh */
};

struct cache_entry {
    uint32_t key;
    struct mesh_ref mesh; /* NO_MESH if it knows nothing */
    uint8_t count;
    uint8_t state;
    uint8_t age;     /* samples since the mesh was traversed, at most 255 */
    uint8_t horizon; /* how many samples the next fat shaft should last */
    /* The fat shaft's boxes. They are read four floats at a time, so something must follow each. */
    float eyes[2][3], ends[2][3];
    float traversed_eye[3], traversed_end[3]; /* where they were, to estimate their motion */
    uint32_t facets[CACHED_FACETS_MAX];
};

/* Last occluders fill it from the front, and full entries from the back. */
struct visibility_cache {
    uint64_t generation; /* the scene's, when the entries were last checked */
    uint16_t occluder_count, entry_count;
    uint32_t capacity; /* in bytes */
    struct last_occluder occluders[];
};

static inline bool mesh_ref_equal(struct mesh_ref a, struct mesh_ref b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline const struct facet_mesh *mesh_of_ref(const struct scene *scene, struct mesh_ref ref)
{
    const struct slot *slot = &scene->slots.items[ref.slot];
    return slot->placement.mesh ? slot->placement.mesh
                                : model_mesh(slot->shape.model, ref.instance);
}

static inline struct cache_entry *visibility_cache_entries(const struct visibility_cache *cache)
{
    return (struct cache_entry *)((char *)cache->occluders + cache->capacity) - cache->entry_count;
}

/* Prefetches the facets that its last occluders name. */
void visibility_cache_prefetch_facets(const struct visibility_cache *cache,
                                      const struct scene *scene);
/* Gives a cache with room for one more entry of either kind, and frees the old one. */
struct visibility_cache *visibility_cache_grow(struct visibility_cache *cache,
                                               const struct scene *scene);

static inline void visibility_cache_add(struct visibility_cache **place, const struct scene *scene,
                                        const struct cache_entry *entry)
{
    ASSERT(entry->mesh.slot < scene->slots.count && entry->count <= CACHED_FACETS_MAX);
    struct visibility_cache *cache = *place;
    if (!cache || cache->occluder_count * sizeof(struct last_occluder) +
                          (cache->entry_count + 1U) * sizeof *entry >
                      cache->capacity)
        cache = *place = visibility_cache_grow(cache, scene);
    if (entry->state == CACHED_BLOCKED && entry->count == 1) {
        cache->occluders[cache->occluder_count++] =
            (struct last_occluder){entry->key, entry->mesh, entry->facets[0]};
        return;
    }
    cache->entry_count++;
    *visibility_cache_entries(cache) = *entry;
}
