/* The steady sounds that one observer is getting used to. Unlike a cache, this decides what it
 * hears, so checkpoints keep it. */
#pragma once

#include "sim/senses/sense.h"

struct habit {
    uint32_t source;  /* a slot */
    uint64_t serial;  /* tells the source from a later entity in that slot */
    int64_t since_us; /* when it was first heard, or last heard to be much louder */
    double level_db;  /* the loudest that it has been at the ear, while it was still news */
};

typedef ARRAY(struct habit) habit_array; /* by source */

/* In each, `state` is the observer's for hearing. */

/* NULL if it has never had one. */
const habit_array *habits_of(const struct sense_cache *state);
/* Adds one, or replaces that of the same source. */
void habits_put(struct sense_cache *state, struct habit habit);
/* Forgets the sounds that have stopped, and those of entities that are now enemies. */
void habits_drop_ended(struct sense_cache *state, const struct sense_context *context);
/* Notes that a steady sound reaches the ear at this level now. */
void habits_hear(struct sense_cache *state, const struct sense_context *context,
                 const struct entity *source, double level_db);
/* The habit that keeps the observer from hearing this sound at this level, or NULL. */
const struct habit *habits_ignore(const struct sense_cache *state,
                                  const struct sense_context *context, const struct entity *source,
                                  double level_db);
/* Whether the observer can get used to this source's sound at all. */
bool habit_can_form(const struct sense_context *context, const struct entity *source);
