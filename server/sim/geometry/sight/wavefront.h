/* Advances many BVH traversals together. A lone traversal waits for each node in turn and
 * mispredicts a branch at most of them. In a wavefront the nodes in hand belong to different
 * traversals, so the CPU overlaps their fetches. The idea is that of wavefront path tracing (Laine,
 * Karras and Aila, 2013).
 *
 * Leaves come out in no useful order, so callers must not depend on one. */
#pragma once

#include "base/prefetch.h"
#include "sim/geometry/sight/los_query.h"
#include "sim/geometry/traversal.h"

enum {
    /* How many nodes one step takes. It takes the newest, which keeps the queue below 8 times this
     * for each level of a BVH. */
    WAVEFRONT_BREADTH = 256
};

struct node_visit {
    const struct wavefront_member *member;
    const struct bvh_node *node;
    uint32_t owner;
};

/* Leaves room to write whole vectors at any place up to `count`. */
static inline void work_queue_reserve(struct work_queue *queue, size_t count)
{
    array_reserve(&queue->owners, count + BVH_WIDTH);
    array_reserve(&queue->items, count + BVH_WIDTH);
}

/* Starts a traversal at the root of a BVH. The caller sets its shaft. Older members may move. */
SIMD_INLINE struct wavefront_member *wavefront_join(struct wavefront *wavefront,
                                                    struct los_search *search,
                                                    const struct bvh_node *nodes,
                                                    enum bvh_level level)
{
    struct work_queue *queue = &wavefront->nodes;
    work_queue_reserve(queue, queue->count);
    queue->owners.items[queue->count] = (uint32_t)wavefront->members.count;
    queue->items.items[queue->count++] = 0;
    struct wavefront_member *member =
        array_reserve(&wavefront->members, wavefront->members.count + 1) + wavefront->members.count;
    wavefront->members.count++;
    member->nodes = nodes;
    member->search = search;
    member->level = level;
    return member;
}

/* Replaces the queue of leaves with the next that the shafts touch. A search that has no open
 * segment left gets no more. Gives false at the end. */
SIMD_FUNCTION static bool wavefront_next(struct wavefront *wavefront)
{
    struct work_queue *nodes = &wavefront->nodes, *leaves = &wavefront->leaves;
    size_t count = nodes->count < WAVEFRONT_BREADTH ? nodes->count : WAVEFRONT_BREADTH;
    if (count == 0)
        return false;
    size_t waiting = nodes->count - count, found = 0, live = 0;
    work_queue_reserve(nodes, waiting + count * BVH_WIDTH);
    work_queue_reserve(leaves, count * BVH_WIDTH);
    uint32_t *node_owners = nodes->owners.items, *node_items = nodes->items.items;
    uint32_t *leaf_owners = leaves->owners.items, *leaf_items = leaves->items.items;

    struct node_visit visits[WAVEFRONT_BREADTH];
    for (size_t i = 0; i < count; i++) {
        uint32_t owner = node_owners[waiting + i];
        const struct wavefront_member *member = &wavefront->members.items[owner];
        visits[live] = (struct node_visit){member, member->nodes + node_items[waiting + i], owner};
        prefetch_lines(visits[live].node, sizeof(struct bvh_node));
        live += member->search->query.open != 0;
    }
    for (const struct node_visit *visit = visits; visit < visits + live; visit++) {
        const struct bvh_node *node = visit->node;
        unsigned touched = shaft_touches(&visit->member->shaft, node),
                 ends = touched & node->leaves;
        f32x8_fill(node_owners + waiting, visit->owner);
        f32x8_fill(leaf_owners + found, visit->owner);
        waiting += f32x8_pick(node_items + waiting, node->children, touched ^ ends);
        found += f32x8_pick(leaf_items + found, node->children, ends);
    }
    nodes->count = waiting;
    leaves->count = found;
    return true;
}
