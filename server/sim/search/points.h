/* Chooses the places where an observer should look for a lost target. */
#pragma once

#include "sim/search/searches.h"

enum {
    SEARCH_POINTS_MAX = 32
};

struct search_point {
    struct vec3 at;
    double share; /* of the map's whole likelihood that lies round it */
};

/* Writes up to `wanted` points, the likeliest first, and returns how many. It changes nothing. */
size_t search_choose_points(const struct search_context *context, const struct search *search,
                            uint32_t observer, size_t wanted, struct search_point *points);
