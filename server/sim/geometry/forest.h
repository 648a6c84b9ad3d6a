/* Boxes that come, move and go, in a few trees of growing size. A new box joins the smallest tree,
 * and a full tree merges into the next, so that a change costs a logarithm on average. */
#pragma once

#include "sim/geometry/tree.h"

enum {
    FOREST_TIERS = 6
};

/* A zeroed one is empty. */
struct forest {
    struct tree trees[FOREST_TIERS];
    size_t counts[FOREST_TIERS];
    ARRAY(struct forest_entry) entries; /* by id */
    ARRAY(uint32_t) waiting;
    ARRAY(struct tree_item) scratch;
};

void forest_put(struct forest *forest, uint32_t id, struct box box);
void forest_remove(struct forest *forest, uint32_t id);
/* Brings the trees up to date. */
void forest_commit(struct forest *forest);
void forest_free(struct forest *forest);
