/* The top-level acceleration structure: the boxes of a scene's shapes, which come, move and go.
 *
 * They are kept in a few BVHs of growing size, by the logarithmic method (Bentley and Saxe,
 * 1980). A new box joins the smallest, and a full one is merged into the next, so a change costs
 * a logarithm on average. Ids must be small, since they index an array. */
#pragma once

#include "sim/geometry/bvh.h"

enum {
    TLAS_TIERS = 6 /* the fifth holds four million boxes, and the last has no limit */
};

/* A zeroed one is empty. */
struct tlas {
    struct bvh bvhs[TLAS_TIERS];
    size_t counts[TLAS_TIERS];
    ARRAY(struct tlas_entry) entries; /* by id */
    ARRAY(uint32_t) waiting;
    ARRAY(struct bvh_item) scratch;
};

void tlas_put(struct tlas *tlas, uint32_t id, struct aabb box);
void tlas_remove(struct tlas *tlas, uint32_t id);
/* Brings the BVHs up to date. Call it between changes and traversals. */
void tlas_commit(struct tlas *tlas);
void tlas_free(struct tlas *tlas);
