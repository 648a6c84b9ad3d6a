/* Seeded numbers that are the same on every machine. */
#pragma once

#include "base/id_map.h"

struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    return id_mix(random->state += 0x9e3779b97f4a7c15U);
}

static inline size_t random_below(struct random *random, size_t count)
{
    return random_next(random) % count;
}

static inline double random_between(struct random *random, double least, double most)
{
    return least + (most - least) * (double)(random_next(random) >> 11) * 0x1p-53;
}
