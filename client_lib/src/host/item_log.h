/* Items in the order that the game gave them, each with its time, kept to be played later. The
 * journal is one such log, of what was sent since the last checkpoint. The backlog is another, of
 * what could not be sent during an outage. merge.h keeps a log short. */
#pragma once

#include "byte_queue.h"
#include "verb_rules.h"

/* What merging needs to know of an item, so that it never has to unpack one. */
struct log_record {
    int64_t serial; /* of the request that carried it, if it was sent */
    int64_t time_us;
    int64_t duration_us; /* of what it adds */
    uint64_t subject;    /* see percept_rule_subject */
    uint64_t form;       /* a hash of its subject and the names of its fields */
    uint64_t id;         /* of what it defines or removes, or 0 */
    uint32_t index;      /* in its frame */
    uint32_t id_count, size;
    uint8_t effect;
    uint8_t pose_columns; /* a bit for each that a `poses` item has; 0 for any other */
    bool removes_entity;
    bool dropped;

    /* Merging sets these. */
    bool starts_frame;
    int64_t frame_time_us;
    size_t offset; /* in `bytes` */
};

/* A zeroed one is empty. */
struct item_log {
    struct byte_queue records;
    struct byte_queue bytes; /* for each record: the ids that it names, and then the packed item */
    size_t merged_size;      /* what log_size was after the last merge */
};

/* Works out a record's description from the item. The caller adds its serial, time and index. */
struct log_record percept_log_describe(const HostLink__VerbRule *rule, const HostLink__Item *item);
/* Returns false if memory has run out. */
bool percept_log_add(struct item_log *log, struct log_record record, const HostLink__VerbRule *rule,
                     const HostLink__Item *item);
/* Leaves out an item that the engine refused, so that it replaces nothing. */
void percept_log_drop(struct item_log *log, int64_t serial, uint64_t index);
/* Forgets the items of requests up to this serial. */
void percept_log_trim(struct item_log *log, int64_t serial);
void percept_log_free(struct item_log *log);

/* Goes through a log that has just been merged, one frame at a time. Start with {.log = ...}. */
struct log_reader {
    const struct item_log *log;
    size_t next;
    bool out_of_memory;
    /* The present frame. Each item's `request` is its index in the game's own frame. */
    int64_t time_us;
    HostLink__Item **items;
    size_t count;
    struct link_arena arena;
};

/* Returns false at the end, or if memory has run out. The reader then holds no memory. */
bool percept_log_next_frame(struct log_reader *reader);

static inline size_t log_count(const struct item_log *log)
{
    return QUEUE_COUNT(&log->records, struct log_record);
}

static inline struct log_record *log_records(const struct item_log *log)
{
    return queue_front(&log->records);
}

static inline size_t log_size(const struct item_log *log)
{
    return queue_size(&log->records) + queue_size(&log->bytes);
}

/* How much of `bytes` a record takes. It is padded, so that the next one's ids are aligned. */
static inline size_t log_record_bytes(const struct log_record *record)
{
    return (record->id_count + (record->size + 7) / 8) * sizeof(uint64_t);
}

static inline const uint64_t *log_record_ids(const struct item_log *log,
                                             const struct log_record *record)
{
    return (const uint64_t *)queue_front(&log->bytes) + record->offset / sizeof(uint64_t);
}
