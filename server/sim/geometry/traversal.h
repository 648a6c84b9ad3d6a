/* Finds the leaves of a BVH that a shaft may touch, a few at a time and in no useful order. It
 * may give too many, never too few. Each node is a slab test (Kay and Kajiya, 1986) on eight
 * boxes. */
#pragma once

#include "sim/geometry/f32x8.h"
#include "sim/geometry/shaft.h"

enum {
    /* Breadth first lets the CPU test several nodes at once. Once this many have been queued, it
     * goes depth first, which bounds the queue. */
    TRAVERSAL_BREADTH = 128,
    /* Leaves are handed out this soon, so that a caller who finds a blocker can stop early. */
    TRAVERSAL_BATCH = 4
};

struct traversal {
    const struct bvh_node *nodes;
    unsigned head, tail;
    uint32_t leaves[TRAVERSAL_BATCH + BVH_WIDTH];
    uint32_t waiting[TRAVERSAL_BREADTH + (BVH_DEPTH_LIMIT + 2) * BVH_WIDTH];
};

SIMD_INLINE void traversal_start(struct traversal *traversal, const struct bvh *bvh)
{
    traversal->nodes = bvh->nodes.items;
    traversal->head = 0;
    traversal->tail = bvh->nodes.count > 0;
    traversal->waiting[0] = 0;
}

SIMD_INLINE f32x8 entry_times(const struct shaft *shaft, const struct bvh_node *node, int axis)
{
    return f32x8_mul_add(f32x8_load((const float *)node->planes + shaft->near_planes[axis]),
                         f32x8_all(shaft->lead_rate[axis]), f32x8_all(shaft->lead_lag[axis]));
}

SIMD_INLINE f32x8 exit_times(const struct shaft *shaft, const struct bvh_node *node, int axis)
{
    return f32x8_mul_add(f32x8_load((const float *)node->planes + shaft->far_planes[axis]),
                         f32x8_all(shaft->trail_rate[axis]), f32x8_all(shaft->trail_lag[axis]));
}

/* Gives a bit for each child that the moving box overlaps on all three axes at one time. */
SIMD_INLINE unsigned shaft_touches(const struct shaft *shaft, const struct bvh_node *node)
{
    f32x8 entry = f32x8_max(f32x8_max(entry_times(shaft, node, 0), entry_times(shaft, node, 1)),
                            f32x8_max(entry_times(shaft, node, 2), f32x8_all(0)));
    f32x8 exit = f32x8_min(f32x8_min(exit_times(shaft, node, 0), exit_times(shaft, node, 1)),
                           f32x8_min(exit_times(shaft, node, 2), f32x8_all(1)));
    return f32x8_below(exit, entry) ^ 0xff;
}

/* Puts the next leaves into `leaves` and counts them. Gives 0 at the end. */
SIMD_INLINE unsigned traversal_next(struct traversal *traversal, const struct shaft *shaft)
{
    unsigned head = traversal->head, tail = traversal->tail, count = 0;
    while (head < tail && count < TRAVERSAL_BATCH) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): f32x8_pick wrote it. */
        uint32_t index =
            tail < TRAVERSAL_BREADTH ? traversal->waiting[head++] : traversal->waiting[--tail];
        const struct bvh_node *node = &traversal->nodes[index];
        unsigned touched = shaft_touches(shaft, node);
        ASSERT(tail + BVH_WIDTH <= COUNT_OF(traversal->waiting));
        tail += f32x8_pick(traversal->waiting + tail, node->children, touched & ~node->leaves);
        count += f32x8_pick(traversal->leaves + count, node->children, touched & node->leaves);
    }
    traversal->head = head;
    traversal->tail = tail;
    return count;
}
