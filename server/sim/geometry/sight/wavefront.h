/* Advances many BVH traversals together. A lone traversal waits for each node in turn and
 * mispredicts a branch at most of them. In a wavefront the nodes in hand belong to different
 * traversals, so the CPU overlaps their fetches. The idea is that of wavefront path tracing
 * (Laine, Karras and Aila, 2013).
 *
 * Facets come out in no useful order, so callers must not depend on one. */
#pragma once

#include "base/prefetch.h"
#include "sim/geometry/sight/los_query.h"
#include "sim/geometry/traversal.h"

enum {
    /* How many nodes one step takes. It takes the newest, which keeps the queue below 8 times this
     * for each level of a BVH. */
    WAVEFRONT_BREADTH = 256,
    EVERY_CHILD = (1 << BVH_WIDTH) - 1
};

struct node_visit {
    const struct wavefront_member *member;
    const struct bvh_node *node;
    uint32_t owner;
};

SIMD_INLINE struct wavefront_member wavefront_member_of(const struct facet_mesh *mesh,
                                                        struct aabb from, struct aabb to)
{
    ASSERT(mesh->bvh.nodes.count > 0);
    return (struct wavefront_member){shaft_between(from, to), mesh->bvh.nodes.items, EVERY_CHILD};
}

/* A placed mesh is never empty, so each member has a root. */
SIMD_INLINE void wavefront_start(struct sight_scratch *scratch, size_t members)
{
    work_queue_reserve(&scratch->nodes, members);
    for (uint32_t i = 0; i < members; i++) {
        scratch->nodes.owners.items[i] = i;
        scratch->nodes.items.items[i] = 0;
    }
    scratch->nodes.count = members;
}

/* Replaces the queue of facets with the next that the shafts touch. Gives false at the end. */
SIMD_FUNCTION static bool wavefront_next(struct sight_scratch *scratch)
{
    struct work_queue *nodes = &scratch->nodes, *facets = &scratch->facets;
    size_t count = nodes->count < WAVEFRONT_BREADTH ? nodes->count : WAVEFRONT_BREADTH;
    if (count == 0)
        return false;
    size_t waiting = nodes->count - count, found = 0;
    work_queue_reserve(nodes, waiting + count * BVH_WIDTH);
    work_queue_reserve(facets, count * BVH_WIDTH);
    uint32_t *node_owners = nodes->owners.items, *node_items = nodes->items.items;
    uint32_t *facet_owners = facets->owners.items, *facet_items = facets->items.items;

    struct node_visit visits[WAVEFRONT_BREADTH];
    for (size_t i = 0; i < count; i++) {
        uint32_t owner = node_owners[waiting + i];
        const struct wavefront_member *member = &scratch->members[owner];
        visits[i] = (struct node_visit){member, member->nodes + node_items[waiting + i], owner};
        prefetch_lines(visits[i].node, sizeof(struct bvh_node));
    }
    for (const struct node_visit *visit = visits; visit < visits + count; visit++) {
        const struct wavefront_member *member = visit->member;
        const struct bvh_node *node = visit->node;
        unsigned touched = shaft_touches(&member->shaft, node) & member->wanted;
        unsigned leaves = touched & node->leaves;
        f32x8_fill(node_owners + waiting, visit->owner);
        f32x8_fill(facet_owners + found, visit->owner);
        waiting += f32x8_pick(node_items + waiting, node->children, touched ^ leaves);
        found += f32x8_pick(facet_items + found, node->children, leaves);
    }
    nodes->count = waiting;
    facets->count = found;
    return true;
}
