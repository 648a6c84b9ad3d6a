/* Flashes, stuns and the like, which dull an observer's senses and then fade. */
#pragma once

#include "sim/world/definition.h"
#include "sim/world/entity.h"

struct world;

struct pain_effect {
    const char *sense;
    double share;
};

struct pain_type {
    struct definition definition;
    const char *name;
    double fade_per_s;
    struct pain_effect *effects;
    size_t effect_count;
};

bool pain_type_find(const struct world *world, const char *name, uint32_t *index,
                    struct error *error);
/* What the observer's pains leave of one sense now: 0 to 1. */
double pain_factor(const struct world *world, const struct entity *observer, const char *sense);
void pain_types_free(struct world *world);
