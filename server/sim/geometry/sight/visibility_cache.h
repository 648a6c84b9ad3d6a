/* What an eye remembers about each target: facets of one placed mesh, in that mesh's own axes. So
 * nothing that moves, opens or changes material can make a memo wrong, not even the mesh itself.
 * Fetching memos from memory costs more than using them, so they are small and packed together. */
#pragma once

#include "sim/geometry/scene_parts.h"

enum {
    CACHED_FACETS_MAX = 10
};

struct mesh_ref {
    uint32_t slot, instance;
};

#define NO_MESH ((struct mesh_ref){NO_INDEX, NO_INDEX})

/* The usual memo: one facet was in the way of every line. */
struct last_occluder {
    uint32_t key;
    struct mesh_ref mesh;
    uint32_t facet;
};

enum cache_entry_state {
    CACHED_BLOCKED,  /* by its facets together */
    CACHED_OPEN,     /* some line got past the mesh; it lists no facets */
    CACHED_FAT_SHAFT /* no line from `eyes` to `ends` can meet any facet of the mesh but these */
};

struct cache_entry {
    uint32_t key;
    struct mesh_ref mesh; /* NO_MESH if it knows nothing */
    uint8_t count;
    uint8_t state;
    uint8_t age;     /* looks since the mesh was walked, at most 255 */
    uint8_t horizon; /* how many looks ahead the next corridor should cover */
    /* Read four floats at a time, so something must follow each. */
    float eyes[2][3], ends[2][3];
    float traversed_eye[3], traversed_end[3];
    uint32_t facets[CACHED_FACETS_MAX];
};

/* Walls fill it from the front, and other memos from the back. */
struct visibility_cache {
    uint64_t generation; /* of the scene, at the last look */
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

/* Asks for the facets that it names. */
void visibility_cache_prefetch_facets(const struct visibility_cache *cache,
                                      const struct scene *scene);
/* Gives a cache with room for one more memo of either kind, and frees the old one. */
struct visibility_cache *visibility_cache_grow(struct visibility_cache *cache,
                                               const struct scene *scene);

static inline void visibility_cache_add(struct visibility_cache **place, const struct scene *scene,
                                        const struct cache_entry *entry)
{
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
