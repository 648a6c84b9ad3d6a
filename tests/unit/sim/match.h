/* A seeded match that uses every verb: crowds that walk, shout, fight, change sides and vanish. */
#pragma once

#include "base/id_map.h"
#include "unit/sim/stage.h"

enum {
    MATCH_ENTITIES = 72,
    MATCH_HZ = 20
};

enum match_flag {
    MATCH_SUBSCRIPTIONS = 1,
    MATCH_BUDGET = 2,
    MATCH_EVERY_FRAME = 4, /* no sense has an interval */
    MATCH_SENTRIES = 8,    /* enough more observers, standing still, to need several threads */
    MATCH_STEALTH = 16,    /* with all that is off by default: light, clues, disguises and so on */
    MATCH_UNCORRECTED = 32 /* without the situations that simulation version 2 corrected */
};

struct sim_match {
    uint64_t random;
    unsigned flags, frame;
    struct {
        bool alive;
        double x, z, heading_x, heading_z;
    } walkers[MATCH_ENTITIES + 1]; /* by id */
};

/* From 0 up to, but not including, `count`. */
unsigned pick(uint64_t *random, unsigned count);
double between(uint64_t *random, double least, double most);

/* Plays the next frame. Some of its items are meant to be refused. */
void match_step(struct sim_match *match, struct sim_stage *stage);
/* Removes every entity. */
void match_end(struct sim_match *match, struct sim_stage *stage);
