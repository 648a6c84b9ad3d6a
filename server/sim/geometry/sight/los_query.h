/* The records that sight works on. batch.h tells how they are used. */
#pragma once

#include "sim/geometry/shaft.h"
#include "sim/geometry/sight/visibility_cache.h"

enum {
    RAY_PACKET_WIDTH =
        3, /* a body of more points is taken in parts, and one of fewer repeats its last */
    ALL_SEGMENTS = (1 << RAY_PACKET_WIDTH) - 1,
    PART_KEYS = 4,             /* a memo's key is its body's times this, plus its part */
    CACHED_TARGETS_MAX = 8192, /* of one eye's targets */
    TARGET_PLACES = 1 << 16, /* keys that differ by a multiple of this share one, and lose memos */
    SEARCHES_MAX = 256
};

struct ray_packet {
    f32x4 eye;
    f32x4 runs[RAY_PACKET_WIDTH]; /* from the eye to each point */
    float tolerance;              /* of a height or a depth on any of them */
    float lever;  /* the most by which a crossing's depth × fall can magnify that */
    float margin; /* the two multiplied */
};

/* One eye and one part of one target. */
struct los_query {
    struct sight_eye *eye;
    struct sight_target *target;
    uint8_t part;
    uint8_t points;      /* a bit for each that the whole body has */
    uint8_t open;        /* a bit for each line that nothing opaque is known to block */
    uint8_t translucent; /* and for each that crosses something which passes a part */
    bool entry_is_near;  /* the lines come near its memo's mesh */
    struct cache_entry entry;
};

/* A look's lines against one mesh. */
struct packet_test {
    struct ray_packet packet;
    const struct facet_block *blocks;
    struct los_query *query;
    struct mesh_ref mesh;
    uint32_t open;     /* the lines that get past it, so far */
    uint32_t examined; /* the lines whose hits depend on a material: all or none */
    /* A facet in the way of each closed line, and last one in the way of all or NO_INDEX. */
    f32x4_mask blockers;
};

/* Every line from one box to another. */
struct fat_shaft {
    f32x4 centers[2], halves[2];
    const struct facet_block *blocks;
    struct cache_entry *entry;
    float margin; /* below 0: what covers the rounding of a height or a depth, twice over */
};

struct wavefront_member {
    struct shaft shaft;
    const struct bvh_node *nodes;
    uint32_t wanted; /* a bit for each child of a node, until it should stop */
};

/* Nodes or facets, each with the index of the walker or trial that it is for. */
struct work_queue {
    ARRAY(uint32_t) owners;
    ARRAY(uint32_t) items;
    size_t count;
};

struct sight_scratch {
    uint16_t places[TARGET_PLACES];       /* by a key's low bits: which target may have it */
    uint16_t waiting[CACHED_TARGETS_MAX]; /* by target: a bit for each part not yet dealt with */
    ARRAY(struct los_query) queries;
    ARRAY(struct packet_test) cached_tests; /* by look: against its memo's mesh */
    ARRAY(uint32_t) chosen;                 /* some of the looks */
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

/* It reads the body only for a shape that has an owner. */
static inline bool shape_counts(const struct sight_eye *eye, const struct sight_body *body,
                                const struct slot *slot, uint32_t index)
{
    uint64_t owner = slot->shape.owner;
    return index != eye->filter.slots[0] && index != eye->filter.slots[1] &&
           (owner == 0 || (owner != eye->filter.owners[0] && owner != body->owners[0] &&
                           owner != body->owners[1]));
}

/* With room to write a whole set of lanes at any place up to `count`. */
static inline void work_queue_reserve(struct work_queue *queue, size_t count)
{
    array_reserve(&queue->owners, count + 2 * BVH_WIDTH);
    array_reserve(&queue->items, count + 2 * BVH_WIDTH);
}

/* scene_sight_all for CPUs that have AVX2. `scratch` may be NULL if every eye forgets. */
void answer_batch_avx2(const struct scene *scene, struct sight_scratch *scratch,
                       struct sight_eye *eyes, size_t count);
