/* Shortens a log of items, so that it plays as a few frames and leaves the same world. */
#pragma once

#include "hash_map.h"
#include "item_log.h"

struct merge_options {
    int64_t frames_max; /* for each level that the log covers */
    int64_t start_us;   /* the world's time before the log's first item */
    /* Every subject that the world may hold before the log, or NULL if that is not known. */
    const struct hash_map *existing;
    /* Momentary items are kept only from this time on, and only this many of the latest. */
    int64_t moments_from_us;
    size_t moments_max;
};

struct merge_outcome {
    bool out_of_memory; /* the log can then no longer be trusted */
    size_t dropped_moments;
    int64_t end_us; /* the time of the last frame */
};

struct merge_outcome percept_log_merge(struct item_log *log, const struct merge_options *options);

/* Whether the log has grown enough since its last merge to repay another. */
static inline bool log_needs_merge(const struct item_log *log, size_t slack_bytes)
{
    return log_size(log) > 2 * log->merged_size + slack_bytes;
}
