/* Which straight legs to openings are free of anything that takes from a sound. Each is cast once
 * and remembered until something changes. The memory changes speed and never an answer. */
#pragma once

#include "sim/senses/hearing/sound.h"

/* A leg from one opening to another that no fixed wall cuts. */
struct opening_leg {
    uint32_t to;
    bool is_clear;
    uint64_t edits; /* the occluders' count when `is_clear` was found */
    double length_m;
};

struct opening_row {
    ARRAY(struct opening_leg) legs;
    double reach_m; /* it has every such leg up to this long */
};

enum {
    LEG_HINT_STEPS = 4
};

/* What is known of the legs from one ear. */
struct ear_legs {
    struct vec3 at;
    uint64_t edits;
    ARRAY(uint64_t)
    bits; /* for each 64 openings: those that are known, then those that are clear */
    struct sound_hint hints[4 * LEG_HINT_STEPS];
};

/* For one thread. A zeroed one is empty. */
struct opening_legs {
    uint64_t revision;              /* the occluders', when the rows were begun */
    ARRAY(struct opening_row) rows; /* by opening */
    ARRAY(struct ear_legs *) ears;  /* by slot */
    slot_array near;
};

/* The legs from an opening that may be clear, at least as far as `reach_m`. */
struct opening_row *opening_legs_from(struct opening_legs *legs, const struct world *world,
                                      uint32_t from, double reach_m);
bool opening_leg_is_clear(const struct world *world, uint32_t from, struct opening_leg *leg);

struct ear_legs *opening_legs_of_ear(struct opening_legs *legs, const struct world *world,
                                     const struct ear *ear);
bool ear_leg_is_clear(struct ear_legs *known, const struct world *world, const struct ear *ear,
                      uint32_t to);

static inline bool ear_leg_is_known_blocked(const struct ear_legs *known, uint32_t to)
{
    const uint64_t *bits = &known->bits.items[(size_t)to / 64 * 2];
    return (bits[0] & ~bits[1]) >> to % 64 & 1;
}

/* Casts a leg that ends at an opening, whose own door does not count. If it is not clear, the hint
 * names an obstacle on it. */
bool leg_is_clear(const struct world *world, struct vec3 from, uint32_t to,
                  struct ray_filter filter, struct sound_hint *hint);
void opening_legs_free(struct opening_legs *legs);
