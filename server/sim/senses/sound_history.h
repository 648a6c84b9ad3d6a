/* Each source's last one-off sound, and who heard it. It is kept only so that `explain` can say why
 * a sound was or was not heard. No event depends on it. */
#pragma once

#include "sim/senses/sense.h"

struct hearer {
    uint64_t serial; /* of the observer */
    double strength;
};

struct past_sound {
    uint64_t source_serial; /* tells the source from a later entity in the same slot */
    bool exists;
    int64_t time_us;
    struct vec3 at;
    double loudness_db;
    ARRAY(struct hearer) hearers;
};

/* In both, `state` is hearing's world state, and a NULL `source` means a sourceless sound. */

/* Replaces the source's last sound with one made now, which nobody has heard yet. */
void sound_history_add(struct sense_cache *state, const struct world *world,
                       const struct entity *source, struct vec3 at, double loudness_db);
/* NULL if the source has made no sound. */
struct past_sound *sound_history_find(const struct sense_cache *state, const struct world *world,
                                      const struct entity *source);
