/* Boxes that come, move and go, in a few trees of growing size. A new box joins the smallest tree,
 * and a full tree merges into the next, so that a change costs a logarithm on average. */
#pragma once

#include "sim/geometry/bvh.h"

enum {
    TLAS_TIERS = 6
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
/* Brings the trees up to date. */
void tlas_commit(struct tlas *tlas);
void tlas_free(struct tlas *tlas);
