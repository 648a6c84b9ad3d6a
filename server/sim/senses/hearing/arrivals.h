/* Finds who hears each of a frame's one-off sounds. Nothing that a frame does after its changes
 * moves a wall or an ear, so its sounds can be traced together, on all threads, and then told in
 * order. */
#pragma once

#include "sim/senses/hearing/listening.h"
#include "sim/senses/runner.h"

/* A sound at one ear that hears it. */
struct arrival {
    uint32_t observer;
    uint32_t first_corner, corner_count; /* the last few of its route, for the log */
    bool is_anonymous;                   /* the observer ignores the source, but not the tags */
    double level_db, strength;           /* before pain */
    struct vec3 position;
    struct channel *channel;
};

struct one_off_sound {
    const struct item *item;
    const struct entity *source; /* or NULL */
    struct vec3 at;
    double loudness_db;
    struct text_list tags;
    /* What is found. */
    ARRAY(struct arrival) arrivals; /* by observer */
    ARRAY(struct vec3) corners;
};

void arrivals_find(struct senses *senses, struct one_off_sound *sounds, size_t count);
