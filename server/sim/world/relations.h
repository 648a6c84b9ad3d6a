/* Who is whose ally or enemy. A pair's override beats a notice tag, which beats the teams. */
#pragma once

#include "sim/world/entity.h"
#include "sim/world/event.h"

struct world;

enum {
    RELATION_BY_TEAM = RELATION_NEUTRAL + 1
};

struct relations {
    struct id_map teams; /* from team_pair to an enum relation */
    bool teams_changed;  /* since the last commit */
    size_t pair_count;
};

static inline uint64_t team_pair(uint32_t team, uint32_t other)
{
    return ((uint64_t)team + 1) << 32 | other;
}

enum relation team_relation(const struct world *world, uint32_t team, uint32_t other);
/* These take a target's slot, not that of something which represents it. */
enum relation relation_of(const struct world *world, const struct entity *observer,
                          uint32_t target);
/* Whether the observer goes by a disguise, or by an old impression, and not by the real team. */
bool relation_is_assumed(const struct world *world, const struct entity *observer, uint32_t target);
/* NULL if there is none. */
const struct pair_override *override_of(const struct entity *observer, uint32_t target);
/* Whether the target is someone else, and passes the observer's affiliation. */
bool passes_affiliation(const struct world *world, const struct entity *observer, uint32_t target);
/* Whether it does, or is a clue, so that the observer's senses pick it up. */
bool observer_notices(const struct world *world, const struct entity *observer, uint32_t target);

void relations_drop_removed(struct world *world);
void relations_free(struct relations *relations);
