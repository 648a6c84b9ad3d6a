/* How long a person could stand at each place of the walkable surface before being detected. */
#pragma once

#include "sim/sim.h"

struct coverage_options {
    uint32_t team;      /* the person's */
    const char *stance; /* or NULL */
};

struct covered_place {
    struct vec3 at;           /* in glTF metres, as all positions here are */
    uint64_t square, samples; /* see sim/walkable/squares.h */
    size_t storey;
    /* From arriving to being detected, at the best and the worst time. INFINITY if it never was. */
    double longest_s, shortest_s;
};

struct covered_storey {
    double height_m, area_m2, blind_m2;
};

struct guard_route {
    uint64_t id;
    char *name;         /* or NULL */
    struct vec3 facing; /* at the start */
    ARRAY(struct vec3) points;
};

struct coverage {
    enum coordinates coordinates;
    double duration_s;
    ARRAY(struct covered_place) places;
    ARRAY(struct covered_storey) storeys; /* from the lowest */
    ARRAY(struct guard_route) routes;
};

/* Measures it over a recording, up to any restore or reset. Free it even after a failure. */
bool coverage_measure(const char *recording, const struct coverage_options *options,
                      struct coverage *coverage, struct error *error);
void coverage_free(struct coverage *coverage);

/* What `percept coverage --json` prints, in the world's own coordinates. */
void coverage_write_json(const struct coverage *coverage, byte_array *json);
