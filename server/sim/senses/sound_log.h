/* The last moments' one-off sounds, for tools to draw. Nothing in the simulation reads it. */
#pragma once

#include "base/array.h"
#include "base/vec.h"

#include <stdint.h>

enum {
    SOUND_LOG_MAX = 1024,
    SOUND_LOG_US = 1500000,
    SOUND_VIEW_POINTS_MAX = 10
};

/* A sound is logged once as it is made, and once for each ear that it reaches. */
struct sound_view {
    int64_t time_us;
    uint64_t source;   /* or 0 */
    uint64_t listener; /* 0 for the sound as made */
    double level_db;   /* at the ear, or at 1 m */
    size_t point_count;
    struct vec3
        points[SOUND_VIEW_POINTS_MAX]; /* its origin, then the last few openings, then the ear */
};

struct sound_log {
    ARRAY(struct sound_view) recent;
};

/* NULL when it is full. */
static inline struct sound_view *sound_log_add(struct sound_log *log)
{
    return log->recent.count < SOUND_LOG_MAX ? array_add(&log->recent) : NULL;
}

static inline void sound_log_expire(struct sound_log *log, int64_t now_us)
{
    if (log->recent.count > 0 && log->recent.items[0].time_us + SOUND_LOG_US <= now_us)
        array_keep(&log->recent, sound, sound->time_us + SOUND_LOG_US > now_us);
}
