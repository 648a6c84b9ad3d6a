/* What an outlook looks at. Only the simulation, which fills it in, and outlook.c include this. */
#pragma once

#include "sim/beliefs/mind.h"
#include "sim/senses/sound_log.h"
#include "sim/world/world.h"

typedef ARRAY(struct mind) mind_array;

struct outlook {
    const struct world *world;
    const mind_array *minds; /* by slot */
    const struct sound_log *sounds;
};
