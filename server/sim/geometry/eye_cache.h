/* What an eye remembers about each target: facets of one placed mesh, in that mesh's own axes. So
 * nothing that moves, opens or changes material can make a memo wrong, not even the mesh itself.
 * Fetching memos from memory costs more than using them, so they are small and packed together. */
#pragma once

#include "sim/geometry/scene_parts.h"

enum {
    MEMO_FACETS = 10
};

struct mesh_ref {
    uint32_t slot, instance;
};

#define NO_MESH ((struct mesh_ref){NO_INDEX, NO_INDEX})

/* The usual memo: one facet was in the way of every line. */
struct wall {
    uint32_t key;
    struct mesh_ref mesh;
    uint32_t facet;
};

enum memo_state {
    MEMO_BLOCKED, /* by its facets together */
    MEMO_OPEN,    /* some line got past the mesh; it lists no facets */
    MEMO_CORRIDOR /* no line from `eyes` to `ends` can meet any facet of the mesh but these */
};

struct memo {
    uint32_t key;
    struct mesh_ref mesh; /* NO_MESH if it knows nothing */
    uint8_t count;
    uint8_t state;
    uint8_t age;     /* looks since the mesh was walked, at most 255 */
    uint8_t horizon; /* how many looks ahead the next corridor should cover */
    /* Read four floats at a time, so something must follow each. */
    float eyes[2][3], ends[2][3];
    float walked_eye[3], walked_end[3];
    uint32_t facets[MEMO_FACETS];
};

/* Walls fill it from the front, and other memos from the back. */
struct eye_cache {
    uint64_t generation; /* of the scene, at the last look */
    uint16_t wall_count, memo_count;
    uint32_t capacity; /* in bytes */
    struct wall walls[];
};

static inline bool mesh_ref_equal(struct mesh_ref a, struct mesh_ref b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline const struct mesh *named_mesh(const struct scene *scene, struct mesh_ref name)
{
    const struct slot *slot = &scene->slots.items[name.slot];
    return slot->placement.mesh ? slot->placement.mesh
                                : model_mesh(slot->shape.model, name.instance);
}

static inline struct memo *eye_cache_memos(const struct eye_cache *cache)
{
    return (struct memo *)((char *)cache->walls + cache->capacity) - cache->memo_count;
}

/* Asks for the facets that it names. */
void eye_cache_warm(const struct eye_cache *cache, const struct scene *scene);
/* Gives a cache with room for one more memo of either kind, and frees the old one. */
struct eye_cache *eye_cache_grow(struct eye_cache *cache, const struct scene *scene);

static inline void eye_cache_add(struct eye_cache **place, const struct scene *scene,
                                 const struct memo *memo)
{
    struct eye_cache *cache = *place;
    if (!cache ||
        cache->wall_count * sizeof(struct wall) + (cache->memo_count + 1U) * sizeof *memo >
            cache->capacity)
        cache = *place = eye_cache_grow(cache, scene);
    if (memo->state == MEMO_BLOCKED && memo->count == 1) {
        cache->walls[cache->wall_count++] = (struct wall){memo->key, memo->mesh, memo->facets[0]};
        return;
    }
    cache->memo_count++;
    *eye_cache_memos(cache) = *memo;
}
