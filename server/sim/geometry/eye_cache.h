/* What an eye remembers about each target: facets of one placed mesh, in that mesh's own axes. So
 * nothing that moves, opens or changes material can make a memo wrong, not even the mesh itself.
 *
 * Fetching memos from memory costs more than using them, so they are packed end to end, most of
 * them cut short, and written afresh at every look. */
#pragma once

#include "sim/geometry/scene_parts.h"

#include <stddef.h>

enum {
    MEMO_FACETS = 9,
    SHORT_MEMO_FACETS = 3,
    EYE_CACHE_MEMOS = 8192, /* further targets are not remembered */
    MEMO_KEYS = 65536
};

struct memo {
    uint32_t key;
    uint32_t slot, generation, instance; /* generation 0: it knows nothing */
    uint8_t count;
    uint8_t state;
    uint8_t age;     /* looks since the mesh was walked, at most 255 */
    uint8_t horizon; /* how many looks ahead the next walk should cover */
    uint32_t facets[MEMO_FACETS];
    /* Read four floats at a time, so something must follow each. */
    float eyes[2][3], points[2][3];
    float walked_eye[3], walked_center[3];
};

enum memo_state {
    MEMO_BLOCKED, /* by its facets; it is stored only as far as the first few of them */
    MEMO_OPEN,    /* some line got past its facets */
    MEMO_COMPLETE /* and no line from `eyes` to `points` can meet any other facet of the mesh */
};

_Static_assert((int)MEMO_FACETS >= (int)SIGHT_POINTS_MAX, "each point may have its own blocker");

#define SHORT_MEMO_SIZE offsetof(struct memo, facets[SHORT_MEMO_FACETS])

struct eye_cache {
    /* Of `memos`, in bytes. The blocked ones come first. A whole memo can be read from any place.
     */
    uint32_t size, blocked_size, capacity;
    uint32_t memos[];
};

#define PLACE_SETTLED (NO_INDEX - 1)

struct sight_scratch {
    uint16_t targets[MEMO_KEYS];      /* by a key's low bits: which target may have it */
    uint32_t places[EYE_CACHE_MEMOS]; /* by target: where its memo is, or NO_INDEX */
    uint16_t unsettled[EYE_CACHE_MEMOS];
    uint32_t memos[EYE_CACHE_MEMOS * SHORT_MEMO_SIZE / sizeof(uint32_t)];
    struct memo open_memos[EYE_CACHE_MEMOS];
};

static inline const struct memo *memo_at(const struct eye_cache *cache, size_t place)
{
    return (const struct memo *)((const char *)cache->memos + place);
}

void eye_cache_store(struct eye_cache **cache, const void *blocked, size_t blocked_size,
                     const struct memo *open, size_t open_count);

/* scene_sight_all for CPUs that have AVX2. */
void look_avx2(const struct scene *scene, struct eye_cache **cache, struct sight_scratch *scratch,
               struct vec3 eye, struct sight_target *targets, size_t count,
               const struct ray_filter *filter);
