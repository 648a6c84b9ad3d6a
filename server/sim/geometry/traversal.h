/* Finds the leaves of a tree that a shaft may touch. */
#pragma once

#include "sim/geometry/f32x8.h"
#include "sim/geometry/shaft.h"

enum {
    /* Breadth first lets the CPU test several nodes at once. Past this many, depth first bounds the
     * memory. */
    TRAVERSAL_BREADTH = 128,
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

SIMD_INLINE unsigned shaft_touches(const struct shaft *shaft, const struct bvh_node *node)
{
    f32x8 entry = f32x8_max(f32x8_max(entry_times(shaft, node, 0), entry_times(shaft, node, 1)),
                            f32x8_max(entry_times(shaft, node, 2), f32x8_all(0)));
    f32x8 exit = f32x8_min(f32x8_min(exit_times(shaft, node, 0), exit_times(shaft, node, 1)),
                           f32x8_min(exit_times(shaft, node, 2), f32x8_all(1)));
    return f32x8_below(exit, entry) ^ 0xff;
}

/* Puts some more into `leaves` and counts them; 0 at the end. */
SIMD_INLINE unsigned traversal_next(struct traversal *traversal, const struct shaft *shaft)
{
    unsigned head = traversal->head, tail = traversal->tail, count = 0;
    while (head < tail && count < TRAVERSAL_BATCH) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): f32x8_pick wrote it. */
        uint32_t index =
            tail < TRAVERSAL_BREADTH ? traversal->waiting[head++] : traversal->waiting[--tail];
        const struct bvh_node *node = &traversal->nodes[index];
        unsigned touched = shaft_touches(shaft, node);
        tail += f32x8_pick(traversal->waiting + tail, node->children, touched & ~node->leaves);
        count += f32x8_pick(traversal->leaves + count, node->children, touched & node->leaves);
    }
    traversal->head = head;
    traversal->tail = tail;
    return count;
}
