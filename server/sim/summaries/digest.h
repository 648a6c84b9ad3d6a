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

/* One observer's part of a topic. */
struct mention {
    const struct observer_view *observer;
    uint32_t first, count; /* in the topic's `beliefs` */
};

/* The beliefs about one target, one team or everyone. */
struct topic {
    /* By observer id. The topic of everyone has each observer, even with no beliefs. */
    ARRAY(struct mention) mentions;
    ARRAY(uint32_t) beliefs; /* indices of the digest's */
};

struct digest_observer {
    struct observer_view view;
    uint32_t slot;
};

/* A zeroed one is empty. */
struct digest {
    ARRAY(struct digest_observer) observers;
    belief_view_array beliefs, scratch;
    ARRAY(struct topic) topics; /* those past `topic_count` only keep their memory */
    uint32_t topic_count, everyone;
    struct id_map by_target, by_team;
};

/* Forgets the last frame. */
void digest_begin(struct digest *digest);
/* The index of a topic for digest_fill to fill. `key` is a target or a team, and not 0. */
uint32_t digest_want(struct digest *digest, enum disclosure disclosure, uint64_t key);
void digest_fill(struct digest *digest, const struct outlook *outlook);
void digest_free(struct digest *digest);
