/* All that senses tell beliefs, and so all that an observer can ever know. */
#pragma once

#include "sim/world/entity.h"
#include "sim/world/event.h"

/* Whom the evidence is about. */
struct evidence_subject {
    uint64_t id;
    uint32_t slot;           /* or NOBODY */
    uint8_t relation;        /* enum relation */
    bool noticed;            /* it passes the observer's affiliation, which damage does not need */
    uint8_t place;           /* for NOBODY: see mind_choose_place */
    const struct clue *clue; /* NULL unless it is one */
};

/* What one sense's sample says of a target that it senses, or has just stopped sensing. */
struct observation {
    struct evidence_subject subject; /* only `slot`, unless `id` is set */
    bool sensed, precise;
    /* Over all the observer's senses of this target, from now on. */
    bool any_active, any_precise, seen;
    double rate;
    const char *sense;    /* that adds most to the rate, or NULL */
    double sense_rate;    /* what that one adds */
    double cap;           /* the highest among the senses that add to the rate */
    struct vec3 position; /* if sensed */
    int64_t grace_us;     /* if not */
};

/* Evidence that arrives at one instant, such as a sound, a hit or a squad report. */
struct stimulus {
    uint32_t observer;
    const char *sense;
    uint64_t emitter; /* the source, or the mate who told; or 0 */
    double strength;
    struct evidence_subject subject;
    struct vec3 position;
    double gain, cap; /* c rises by gain x (cap - c) */
    double least;     /* and then to at least this */
    double most;      /* but it never raises c above this */
    int64_t contact_us;
    int64_t observed_us; /* when `position` was true; earlier than now for hearsay */
    uint32_t event;      /* the index of its sense event in the outbox, or NO_INDEX */
    bool precise;
    bool hearsay; /* from a squad mate */
    bool hurts;
    double harm; /* twice the share of its health that the observer lost */
};

/* The commonest observation, in brief: a precise sense with no cap, and no other, goes on sensing a
 * target. */
struct renewal {
    uint32_t observer, target;
    bool sees;
    double rate; /* above 0 */
    const char *sense;
    const struct vec3 *position;
    uint32_t *belief; /* where the pair keeps a guess at its belief's index, for the mind's use */
};

static inline struct observation renewal_observation(const struct renewal *renewal)
{
    return (struct observation){.subject.slot = renewal->target,
                                .sensed = true,
                                .precise = true,
                                .any_active = true,
                                .any_precise = true,
                                .seen = renewal->sees,
                                .rate = renewal->rate,
                                .sense = renewal->sense,
                                .cap = 1,
                                .position = *renewal->position};
}

typedef ARRAY(struct observation) observation_array;
typedef ARRAY(struct stimulus) stimulus_array;
