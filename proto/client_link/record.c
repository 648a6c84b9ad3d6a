#include "proto/client_link/record.h"

/* A body's first byte is flags over (target count × LEVELS + awareness). */
enum {
    HAS_POSE = 0x80,
    HAS_DETECT = 0x40,
    COUNTS = 0x3f,
    LEVELS = 5, /* of awareness, and of threat */
    STATES = 7
};

/* A target's flags are seen, threat and state. */
enum {
    SEEN = 0x40,
    THREAT_SHIFT = 3,
    THREE_BITS = 7
};

static unsigned char *write_varint(unsigned char *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (value & 0x7f) | 0x80;
    *at++ = (unsigned char)value;
    return at;
}

static unsigned char *write_position(unsigned char *at, const int32_t position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t steps = position[axis];
        at = write_varint(at, (uint64_t)(steps < 0 ? -2 * steps - 1 : 2 * steps));
    }
    return at;
}

size_t record_write_head(uint64_t observer, int64_t age_us, unsigned char *bytes)
{
    return (size_t)(write_varint(write_varint(bytes, observer), (uint64_t)age_us) - bytes);
}

size_t record_write_body(const struct record *record, unsigned char *bytes)
{
    bool has_detect = record->target_count > 0 && record->detect != RECORD_DETECT_USUAL;
    unsigned char *at = bytes;
    *at++ = (record->has_pose ? HAS_POSE : 0) | (has_detect ? HAS_DETECT : 0) |
            (record->target_count * LEVELS + record->awareness);
    if (has_detect)
        at = write_varint(at, record->detect);
    for (size_t i = 0; i < record->target_count; i++) {
        const struct record_target *target = &record->targets[i];
        at = write_varint(at, target->id);
        *at++ = target->confidence;
        *at++ = (target->seen ? SEEN : 0) | target->threat << THREAT_SHIFT | target->state;
        at = write_position(at, target->position);
    }
    if (record->has_pose) {
        at = write_position(at, record->at);
        for (int axis = 0; axis < 3; axis++)
            *at++ = (unsigned char)record->facing[axis];
    }
    return (size_t)(at - bytes);
}

/* After a failure every read gives 0, so that callers check once. */
static uint64_t at_most(struct record_cursor *cursor, uint64_t value, uint64_t most)
{
    cursor->failed |= value > most;
    return cursor->failed ? 0 : value;
}

static unsigned read_byte(struct record_cursor *cursor)
{
    cursor->failed |= cursor->left == 0;
    if (cursor->failed)
        return 0;
    cursor->left--;
    return *cursor->bytes++;
}

static uint64_t read_varint(struct record_cursor *cursor, uint64_t most)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint64_t byte = at_most(cursor, read_byte(cursor), shift == 63 ? 1 : 0xff);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return at_most(cursor, value, most);
    }
}

static void read_position(struct record_cursor *cursor, int32_t position[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int64_t zigzag = (int64_t)read_varint(cursor, UINT32_MAX);
        position[axis] = (int32_t)(zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2);
    }
}

static void read_target(struct record_cursor *cursor, struct record_target *target)
{
    target->id = read_varint(cursor, UINT64_MAX);
    target->confidence = (uint8_t)at_most(cursor, read_byte(cursor), RECORD_CONFIDENCE_STEPS);
    unsigned flags = read_byte(cursor);
    target->seen = flags & SEEN;
    target->threat = (uint8_t)at_most(cursor, flags >> THREAT_SHIFT & THREE_BITS, LEVELS - 1);
    target->state = (uint8_t)at_most(cursor, flags & THREE_BITS, STATES - 1);
    read_position(cursor, target->position);
}

bool record_next(struct record_cursor *cursor, struct record *record)
{
    if (cursor->left == 0 || cursor->failed)
        return false;
    *record = (struct record){.observer = read_varint(cursor, UINT64_MAX)};
    record->time_us = cursor->time_us - (int64_t)read_varint(cursor, (uint64_t)cursor->time_us);
    unsigned flags = read_byte(cursor);
    record->awareness = (flags & COUNTS) % LEVELS;
    record->target_count = (uint8_t)at_most(cursor, (flags & COUNTS) / LEVELS, RECORD_TARGETS_MAX);
    record->detect = flags & HAS_DETECT ? (uint16_t)read_varint(cursor, RECORD_DETECT_STEPS)
                                        : RECORD_DETECT_USUAL;
    for (size_t i = 0; i < record->target_count; i++)
        read_target(cursor, &record->targets[i]);
    record->has_pose = flags & HAS_POSE;
    if (record->has_pose) {
        read_position(cursor, record->at);
        for (int axis = 0; axis < 3; axis++)
            record->facing[axis] = (int8_t)read_byte(cursor);
    }
    cursor->failed |= record->observer == 0 || record->detect == 0;
    return !cursor->failed;
}
