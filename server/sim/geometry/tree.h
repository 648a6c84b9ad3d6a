/* A bounding volume hierarchy with eight children to a node and one item to a leaf. The same tree
 * holds a mesh's facets, a model's instances and a scene's shapes. */
#pragma once

#include "base/aligned_array.h"
#include "sim/geometry/quad.h"

enum {
    TREE_WIDTH = 8,
    TREE_DEPTH_LIMIT = 40
};

struct tree_node {
    /* Least x, y, z, then most; an unused lane has an empty box. */
    _Alignas(64) float planes[6][TREE_WIDTH];
    uint32_t children[TREE_WIDTH];
    uint32_t leaves; /* a bit for each child that is an item, not a node */
    uint32_t parent; /* its node × TREE_WIDTH + its lane; the root is node 0 */
};

struct tree {
    ALIGNED_ARRAY(struct tree_node) nodes; /* none if there are no items */
};

struct tree_item {
    struct box box;
    uint32_t id;
};

/* Replaces what `tree` held. Reorders `items`. */
void tree_build(struct tree *tree, struct tree_item *items, size_t count);
void tree_free(struct tree *tree);

struct box tree_lane_box(const struct tree_node *node, unsigned lane);
/* Gives the leaf at `place` (node × TREE_WIDTH + lane) a new box, and refits those above it. */
void tree_refit(struct tree *tree, uint32_t place, struct box box);
