/* Finds the leaves of a tree that a shaft may touch. A shaft holds every line from one box to
 * another, so one walk serves all of a target's points, or everywhere they may soon be. */
#pragma once

#include "sim/geometry/lanes.h"
#include "sim/geometry/tree.h"

enum {
    /* Breadth first lets the CPU test several nodes at once. Past this many, depth first bounds the
     * memory. */
    WALK_BREADTH = 128,
    WALK_BATCH = 4
};

struct shaft {
    /* On each axis one face leads and one trails. At time t, 0 to 1, each is at start + t / rate.
     */
    quad lead_start, lead_rate, trail_start, trail_rate;
    quad_mask near_planes; /* the rows of a node that the leading faces meet */
    quad_mask far_planes;
};

struct walk {
    const struct tree_node *nodes;
    unsigned head, tail;
    uint32_t leaves[WALK_BATCH + TREE_WIDTH];
    uint32_t waiting[WALK_BREADTH + (TREE_DEPTH_LIMIT + 2) * TREE_WIDTH];
};

/* Widened by more than the floats here and in walk_next can be off. */
LANES_INLINE struct shaft shaft_between(struct box from, struct box to)
{
    quad pad = quad_all(box_reach(box_join(from, to)) * 32 * FLOAT_ROUNDING + 1e-30F);
    quad low = to.least - from.least, high = to.most - from.most;
    quad_mask backward = low + high < 0;
    quad sign = quad_choose(backward, quad_all(-1), quad_all(1));
    quad lead = quad_choose(backward, -low, high), trail = quad_choose(backward, -high, low);
    /* A trailing face that moves the other way is held still, at the furthest that it gets. */
    quad setback = pad + quad_max(pad - trail, quad_all(0));
    quad_mask axes = {0, 1, 2, 0};
    return (struct shaft){
        .lead_start = quad_choose(backward, from.least, from.most) + sign * pad,
        .lead_rate = sign / quad_max(lead, pad),
        .trail_start = quad_choose(backward, from.most, from.least) - sign * setback,
        .trail_rate = sign / quad_max(trail, pad),
        .near_planes = axes + (backward & 3),
        .far_planes = axes + (~backward & 3),
    };
}

LANES_INLINE void walk_start(struct walk *walk, const struct tree *tree)
{
    walk->nodes = tree->nodes.items;
    walk->head = 0;
    walk->tail = tree->nodes.count > 0;
    walk->waiting[0] = 0;
}

LANES_INLINE lanes times_at(const float *planes, float start, float rate)
{
    return lanes_mul(lanes_sub(lanes_load(planes), lanes_all(start)), lanes_all(rate));
}

LANES_INLINE lanes entry_times(const struct shaft *shaft, const struct tree_node *node, int axis)
{
    return times_at(node->planes[shaft->near_planes[axis]], shaft->lead_start[axis],
                    shaft->lead_rate[axis]);
}

LANES_INLINE lanes exit_times(const struct shaft *shaft, const struct tree_node *node, int axis)
{
    return times_at(node->planes[shaft->far_planes[axis]], shaft->trail_start[axis],
                    shaft->trail_rate[axis]);
}

LANES_INLINE unsigned shaft_touches(const struct shaft *shaft, const struct tree_node *node)
{
    lanes entry = lanes_max(lanes_max(entry_times(shaft, node, 0), entry_times(shaft, node, 1)),
                            lanes_max(entry_times(shaft, node, 2), lanes_all(0)));
    lanes exit = lanes_min(lanes_min(exit_times(shaft, node, 0), exit_times(shaft, node, 1)),
                           lanes_min(exit_times(shaft, node, 2), lanes_all(1)));
    return lanes_below(exit, entry) ^ 0xff;
}

/* Puts some more into `leaves` and counts them; 0 at the end. */
LANES_INLINE unsigned walk_next(struct walk *walk, const struct shaft *shaft)
{
    unsigned head = walk->head, tail = walk->tail, count = 0;
    while (head < tail && count < WALK_BATCH) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): lanes_pick wrote it. */
        uint32_t index = tail < WALK_BREADTH ? walk->waiting[head++] : walk->waiting[--tail];
        const struct tree_node *node = &walk->nodes[index];
        unsigned touched = shaft_touches(shaft, node);
        tail += lanes_pick(walk->waiting + tail, node->children, touched & ~node->leaves);
        count += lanes_pick(walk->leaves + count, node->children, touched & node->leaves);
    }
    walk->head = head;
    walk->tail = tail;
    return count;
}
