/* How much one world may hold. An item that would pass a limit is refused. */
#pragma once

#include "base/settings.h"

enum {
    /* An observer may keep this many beliefs, however many others share the limit. */
    BELIEF_SHARE_LEAST = 256
};

struct world_limits {
    uint32_t entities;
    uint32_t occluders;
    uint32_t openings;
    uint32_t walkable_tiles, walkable_m2, links;
    uint32_t definitions;
    uint32_t trails;
    uint32_t overrides;
    uint32_t subscriptions;
    uint32_t beliefs;
    uint32_t lights;
};

/* Its keys start with "limits.". */
extern const struct settings_table world_limits_table;
