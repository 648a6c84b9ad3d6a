/* The records that the sight kernel works on. batch.h tells how they are used. */
#pragma once

#include "sim/geometry/shaft.h"
#include "sim/geometry/sight/visibility_cache.h"

enum {
    /* A default body has three points. A body with more is taken in parts, and a part with fewer
     * repeats its last point. */
    RAY_PACKET_WIDTH = 3,
    ALL_SEGMENTS = (1 << RAY_PACKET_WIDTH) - 1,
    /* A cache entry's key is its body's key times this, plus its part. */
    PART_KEYS = 4,
    /* An eye's further targets are answered without the cache, so that its counts fit 16 bits. */
    CACHED_TARGETS_MAX = 8192,
    /* Keys that differ by a multiple of this share a place in the lookup table. One of the two
     * then loses its entry. */
    TARGET_PLACES = 1 << 16,
    /* How many traversals one wavefront advances together. */
    SEARCHES_MAX = 256
};

/* Three segments from one eye, in the space of one mesh. */
struct ray_packet {
    f32x4 eye;
    f32x4 runs[RAY_PACKET_WIDTH]; /* from the eye to each point */
    float tolerance;              /* bounds the error of a height or a depth on any segment */
    float lever;                  /* the most by which a clearance can magnify that error */
    float margin;                 /* tolerance × lever: a smaller clearance is uncertain */
};

/* A line-of-sight query: one eye and up to three points of one target. */
struct los_query {
    struct sight_eye *eye;
    struct sight_target *target;
    uint8_t part;
    uint8_t points;      /* a bit for each point of the whole body */
    uint8_t open;        /* a bit for each segment that nothing opaque is known to block */
    uint8_t translucent; /* a bit for each segment that crosses something translucent */
    bool entry_is_near;  /* the segments come near the entry's mesh, so it is worth keeping */
    struct cache_entry entry;
};

/* A query's segments as they are tested against the facets of one mesh. */
struct packet_test {
    struct ray_packet packet;
    const struct facet_block *blocks;
    struct los_query *query;
    struct mesh_ref mesh;
    uint32_t open;     /* the segments that no facet has blocked so far */
    uint32_t examined; /* all segments if a hit's effect depends on its material, else none */
    /* For each blocked segment, a facet that blocks it. The last lane has a facet that blocks all
     * three, or NO_INDEX. */
    f32x4_mask blockers;
};

/* The hull of a box round the eye and a box round the target, while its facets are listed. */
struct fat_shaft {
    f32x4 centers[2], halves[2];
    const struct facet_block *blocks;
    struct cache_entry *entry;
    float margin; /* negative: a plane separates only if both boxes are further behind it */
};

/* One traversal in a wavefront. */
struct wavefront_member {
    struct shaft shaft;
    const struct bvh_node *nodes;
    uint32_t wanted; /* EVERY_CHILD, or 0 once the traversal can end */
};

/* Nodes or facets to test, each with the index of the traversal or test that it belongs to. */
struct work_queue {
    ARRAY(uint32_t) owners;
    ARRAY(uint32_t) items;
    size_t count;
};

struct sight_scratch {
    uint16_t places[TARGET_PLACES];       /* by a key's low bits: which target may have it */
    uint16_t waiting[CACHED_TARGETS_MAX]; /* by target: a bit for each part not yet dealt with */
    ARRAY(struct los_query) queries;
    ARRAY(struct packet_test) cached_tests; /* by query: its test against its entry's mesh */
    ARRAY(uint32_t) chosen; /* the indices of the queries that the next stage takes */
    struct work_queue nodes, facets;
    size_t search_count;
    struct wavefront_member members[SEARCHES_MAX];
    struct packet_test searches[SEARCHES_MAX];
    struct fat_shaft fat_shafts[SEARCHES_MAX];
};

static inline const struct vec3 *segment_end(const struct sight_body *body, unsigned part,
                                             unsigned segment)
{
    unsigned index = part * RAY_PACKET_WIDTH + segment;
    return &body->points[index < body->count ? index : body->count - 1];
}

/* Whether the filter lets a shape block this pair. The body is read only if the shape has an
 * owner, which spares a fetch. */
static inline bool shape_counts(const struct sight_eye *eye, const struct sight_body *body,
                                const struct slot *slot, uint32_t index)
{
    uint64_t owner = slot->shape.owner;
    return index != eye->filter.slots[0] && index != eye->filter.slots[1] &&
           (owner == 0 ||
            (owner != eye->filter.owners[0] && owner != body->owners[0] &&
             owner != body->owners[1] && !filter_has_more_owner(&eye->filter, owner)));
}

/* Leaves room to write whole vectors at any place up to `count`. */
static inline void work_queue_reserve(struct work_queue *queue, size_t count)
{
    array_reserve(&queue->owners, count + 2 * BVH_WIDTH);
    array_reserve(&queue->items, count + 2 * BVH_WIDTH);
}

/* scene_sight_all for CPUs that have AVX2. `scratch` may be NULL if every eye forgets. */
void answer_batch_avx2(const struct scene *scene, struct sight_scratch *scratch,
                       struct sight_eye *eyes, size_t count);
