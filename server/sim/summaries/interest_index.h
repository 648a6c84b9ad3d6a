/* One frame's replicated beliefs, sorted by who may know of them. It is made in one walk over the
 * observers, after which a client's work is only that of the beliefs it may be told of. */
#pragma once

#include "base/id_map.h"
#include "sim/summaries/summary.h"

enum disclosure {
    DISCLOSURE_SELF,
    DISCLOSURE_TEAM,
    DISCLOSURE_ALL
};

/* One observer's beliefs within an interest group. */
struct interest_entry {
    const struct observer_view *observer;
    uint32_t first, count; /* in the group's `beliefs` */
};

/* The beliefs about one target, one team or everyone. */
struct interest_group {
    /* By observer id. The group of everyone has each observer, even one with no beliefs. */
    ARRAY(struct interest_entry) entries;
    ARRAY(uint32_t) beliefs; /* indices into the index's `beliefs` */
};

struct interest_index_observer {
    struct observer_view view;
    uint32_t slot;
};

/* A zeroed one is empty. */
struct interest_index {
    ARRAY(struct interest_index_observer) observers;
    belief_view_array beliefs, scratch;
    /* Those past `group_count` only keep their memory. */
    ARRAY(struct interest_group) interest_groups;
    uint32_t group_count, everyone;
    struct id_map by_target, by_team;
};

/* Forgets the last frame. */
void interest_index_begin(struct interest_index *interest_index);
/* Asks interest_index_fill for a group, and returns its index. `key` is a target or a team, and not
 * 0. */
uint32_t interest_index_want(struct interest_index *interest_index, enum disclosure disclosure,
                             uint64_t key);
void interest_index_fill(struct interest_index *interest_index,
                         const struct world_view *world_view);
void interest_index_free(struct interest_index *interest_index);
