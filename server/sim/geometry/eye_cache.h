/* What an eye remembers about each target: facets of one placed mesh, in that mesh's own axes. So
 * nothing that moves, opens or changes material can make a memo wrong, not even the mesh itself. */
#pragma once

#include "sim/geometry/scene_parts.h"

enum {
    MEMO_FACETS = 12,
    MEMO_WAYS = 8
};

struct memo {
    _Alignas(64) uint64_t stamp; /* its slot's, or 0 */
    uint32_t slot, instance;
    uint8_t count;
    /* Whether `facets` has all that any line from `eyes` to `points` can meet in this mesh. If not,
     * it has what blocked the lines last time. */
    bool complete;
    bool was_open;   /* some line got through the mesh */
    uint8_t age;     /* looks since the mesh was walked, at most 255 */
    uint8_t horizon; /* how many looks ahead the next walk should cover */
    uint32_t facets[MEMO_FACETS];
    /* Three floats each. They are read four at a time, so their order matters. */
    float eyes[2][3], points[2][3];
    float walked_eye[3], walked_center[3], padding;
};

struct eye_cache {
    struct memo_set {
        uint32_t keys[MEMO_WAYS];
        uint32_t rounds[MEMO_WAYS]; /* when each was last used */
    } * sets;
    struct memo *memos;
    uint32_t set_count; /* 0, or a power of two */
    uint32_t round;     /* counts the commits in which this eye looked */
    uint64_t commit;
    void *memory;
};

/* Makes room for a key that is not there. */
struct memo *eye_cache_admit(struct eye_cache *cache, uint32_t key);

/* A memo that belongs to another target is only a poor guess, so keys may collide. */
static inline struct memo *eye_cache_find(struct eye_cache *cache, const struct scene *scene,
                                          const struct ray_filter *filter)
{
    cache->round += cache->commit != scene->commits;
    cache->commit = scene->commits;
    uint64_t mixed = (filter->owners[0] * 7 + filter->owners[1] * 2 + filter->owners[2]);
    uint32_t key = (uint32_t)(mixed * 0x9e3779b97f4a7c15U >> 32) | 1;
    if (cache->set_count > 0) {
        uint32_t index = (uint32_t)((uint64_t)key * cache->set_count >> 32);
        struct memo_set *set = &cache->sets[index];
        quad_mask keys[2];
        memcpy(keys, set->keys, sizeof keys);
        unsigned found = quad_bits(keys[0] == (int32_t)key) | quad_bits(keys[1] == (int32_t)key)
                                                                  << 4;
        if (found) {
            set->rounds[__builtin_ctz(found)] = cache->round;
            return &cache->memos[index * MEMO_WAYS + __builtin_ctz(found)];
        }
    }
    return eye_cache_admit(cache, key);
}
