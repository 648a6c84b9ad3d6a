/* Which team an observer takes an entity for, where that is not simply the team that it shows.
 * sim/disguises.c decides that, from what the observer has sensed; this only stores it, so that
 * relations can read it. */
#pragma once

#include "sim/world/entity.h"

struct impression {
    uint32_t observer, target; /* slots */
    bool knows;                /* it has seen through the disguise */
    uint32_t team;             /* if not: what the target showed before a change that it missed */
    int64_t until_us;          /* it lasts until then even without a belief */
};

struct disguise_change {
    uint32_t target, old_team; /* the team that it showed before */
};

struct impressions {
    ARRAY(struct impression) all;
    struct id_map indices;
    ARRAY(struct disguise_change) changes; /* in this frame */
};

static inline uint32_t entity_shown_team(const struct entity *entity)
{
    return is_set(entity->disguise_team) ? (uint32_t)entity->disguise_team : entity->team;
}

/* NULL if there is none. */
struct impression *impression_find(const struct impressions *impressions, uint32_t observer,
                                   uint32_t target);
/* Adds or replaces the pair's. */
void impression_put(struct impressions *impressions, struct impression impression);
/* The last one takes its index. */
void impression_remove(struct impressions *impressions, size_t index);
void impressions_free(struct impressions *impressions);
