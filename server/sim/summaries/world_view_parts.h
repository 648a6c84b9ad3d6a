/* The inside of a world_view. Only world_view.c and the simulation, which fills it in, include
 * this. */
#pragma once

#include "sim/beliefs/mind.h"
#include "sim/senses/sound_log.h"
#include "sim/world/world.h"

typedef ARRAY(struct mind) mind_array;

struct world_view {
    const struct world *world;
    const mind_array *minds; /* by slot */
    const struct sound_log *sounds;
    const struct searches *searches; /* only for the viewer */
};
