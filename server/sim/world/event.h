/* What the simulation tells the host. The enums have the values of the public headers and the
 * wire, so they only ever gain members at the end. */
#pragma once

#include "base/array.h"
#include "base/settings.h"

enum event_kind {
    EVENT_SENSE = 1,
    EVENT_STATE,
    EVENT_THREAT,
    EVENT_AWARENESS,
    EVENT_SENSOR,
    EVENT_REFUSED,
    EVENT_WARNING,
    EVENT_BELIEF, /* only in an answer */
    /* The values between are those of the engine's own events. */
    EVENT_CLUE = 15,
    EVENT_ALERT,
    EVENT_SEARCHED
};

enum phase {
    PHASE_ACTIVE,
    PHASE_INACTIVE,
    PHASE_INSTANT
};

/* The first five are in the order that a test gets through them. */
enum reason {
    REASON_NONE,
    REASON_OUT_OF_RANGE,
    REASON_OUT_OF_VIEW,
    REASON_OCCLUDED,
    REASON_TOO_FAINT,
    REASON_REMOVED,
    REASON_AFFILIATION,
    REASON_DISABLED
};

enum state {
    STATE_UNDETECTED,
    STATE_SUSPECTED,
    STATE_DETECTED,
    STATE_TRACKED,
    STATE_LOST,
    STATE_REMEMBERED,
    STATE_EXPIRED
};

enum threat {
    THREAT_NONE,
    THREAT_LOW,
    THREAT_MEDIUM,
    THREAT_HIGH,
    THREAT_CRITICAL
};

enum awareness {
    AWARENESS_UNAWARE,
    AWARENESS_PERIPHERAL,
    AWARENESS_SUSPICIOUS,
    AWARENESS_ALERTED,
    AWARENESS_FULLY_AWARE
};

enum relation {
    RELATION_ALLY,
    RELATION_ENEMY,
    RELATION_NEUTRAL
};

/* By enum value, and then NULL. */
extern const char *const phase_names[],
    *const reason_names[], *const state_names[], *const threat_names[], *const awareness_names[],
                                                                            *const relation_names[];

/* What few events have, kept apart so that the common ones stay small. */
struct event_extra {
    double level_db;       /* hearing; else NaN */
    struct text_list tags; /* hearing */
    struct vec3 contact;   /* touch; else NaN */
    const char *category;  /* sensor; or NULL */
    bool is_list;          /* sensor: its value is `ids` */
    const uint64_t *ids;
    size_t id_count;
    size_t item; /* refused: its index in the frame */
};

/* Positions are in glTF metres here; whoever sends an event out converts them. */
struct event {
    int64_t time_us;
    uint64_t observer, target;
    uint64_t emitter;                /* sense */
    struct vec3 position;            /* sense, unless inactive; state; threat; belief */
    double value;                    /* a sense's strength, a sensor's value, else confidence */
    const char *text;                /* a sense's name, a sensor's key, a cause or a message */
    const struct event_extra *extra; /* or NULL */
    uint8_t kind;
    uint8_t phase, reason; /* sense */
    uint8_t state, threat; /* state, threat, belief */
    uint8_t awareness;     /* awareness, belief */
    bool seen;             /* belief */
    uint8_t place;         /* which of the beliefs about target 0 it is about, from 1; else 0 */
};

typedef ARRAY(struct event) event_array;

/* The causes of a change of state that are not senses. */
#define CAUSE_COMMAND "command"
#define CAUSE_TIME "time"

/* Whether its `text` is the cause of a belief's state. */
static inline bool event_has_cause(const struct event *event)
{
    return event->kind == EVENT_STATE || event->kind == EVENT_BELIEF;
}

/* Folds events into a running hash, the same on every machine. */
uint64_t events_hash(uint64_t hash, const struct event *events, size_t count);
