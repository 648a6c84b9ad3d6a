/* One observer's state, as it is packed in Update.records. A record is a head (the observer and
 * the record's age) and a body, which is the same in whatever packet it goes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RECORD_TARGETS_MAX = 8,
    RECORD_HEAD_MAX = 20,
    RECORD_BODY_MAX = 1 + 2 + RECORD_TARGETS_MAX * (10 + 2 + 3 * 5) + 3 * 5 + 3,
    RECORD_BODY_USUAL = 45, /* holds three targets and a pose, with small ids on a small map */
    RECORD_CONFIDENCE_STEPS = 250,
    RECORD_LIGHT_STEPS = 250, /* of Update.light */
    RECORD_DETECT_STEPS = 10000,
    RECORD_DETECT_USUAL = 3500, /* costs no bytes */
    RECORD_STEPS_PER_M = 20,    /* at most 4.4 cm from the truth */
    RECORD_FACING_STEPS = 127
};

/* Every number is in steps, and every vector along the world's axes. */
struct record_target {
    uint64_t id;
    int32_t position[3];
    uint8_t confidence, state, threat;
    bool seen;
};

struct record {
    uint64_t observer;
    int64_t time_us; /* when the summary was made; a new pose alone leaves it */
    uint16_t detect;
    uint8_t awareness, target_count;
    bool has_pose;
    int8_t facing[3];
    int32_t at[3];
    struct record_target targets[RECORD_TARGETS_MAX];
};

static inline bool record_is_blank(const struct record *record)
{
    return record->target_count == 0 && !record->has_pose;
}

/* Both give the size written. */
size_t record_write_head(uint64_t observer, int64_t age_us, unsigned char *bytes);
size_t record_write_body(const struct record *record, unsigned char *bytes);

struct record_cursor {
    const unsigned char *bytes;
    size_t left;
    int64_t time_us; /* the packet's */
    bool failed;
};

/* False at the end, or with `failed` set at a record that is cut short or out of range. */
bool record_next(struct record_cursor *cursor, struct record *record);
