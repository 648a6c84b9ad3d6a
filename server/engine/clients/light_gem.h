/* Decides when a client is sent the light on its own entity. */
#pragma once

#include "engine/clients/delivery.h"
#include "sim/summaries/world_view.h"

/* A zeroed one has sent nothing. */
struct light_gem {
    int64_t due_us; /* the game time before which it is not looked at again */
};

/* `entity` is 0 for a client that is sent no light. */
void light_gem_update(struct light_gem *gem, const struct world_view *world_view, uint64_t entity,
                      struct delivery *delivery);
