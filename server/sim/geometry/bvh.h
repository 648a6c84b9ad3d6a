/* A bounding volume hierarchy with eight children to a node, to fill a vector, and one item to a
 * leaf. The same type holds a mesh's facets, a model's instances and a scene's shapes. */
#pragma once

#include "base/aligned_array.h"
#include "base/assert.h"
#include "sim/geometry/f32x4.h"

enum {
    BVH_WIDTH = 8,
    /* The builder keeps to this, so that a traversal's stack can have a fixed size. */
    BVH_DEPTH_LIMIT = 40
};

struct bvh_node {
    /* The children's min x, y and z, then their max. An unused lane has an empty box. */
    _Alignas(64) float planes[6][BVH_WIDTH];
    uint32_t children[BVH_WIDTH];
    uint32_t leaves; /* a bit for each child that is an item, not a node */
    uint32_t parent; /* its node × BVH_WIDTH + its lane; the root is node 0 */
};

struct bvh {
    ALIGNED_ARRAY(struct bvh_node) nodes; /* none if there are no items */
};

struct bvh_item {
    struct aabb box;
    uint32_t id;
};

/* Replaces what `bvh` held. Reorders `items`. */
void bvh_build(struct bvh *bvh, struct bvh_item *items, size_t count);
void bvh_free(struct bvh *bvh);

struct aabb bvh_lane_aabb(const struct bvh_node *node, unsigned lane);
/* Gives the leaf at `place` (node × BVH_WIDTH + lane) a new box, and refits those above it. */
void bvh_refit(struct bvh *bvh, uint32_t place, struct aabb box);
