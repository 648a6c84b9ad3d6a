/* What the page looks at: a live world or a recording. One thread at a time may use one. */
#pragma once

#include "base/array.h"
#include "cli/command.h"

#include <stdint.h>

/* Each appends to `reply`. Frames are counted from 1. */
struct source {
    /* The page's `Info`, as JSON. */
    void (*describe)(struct source *source, byte_array *reply);
    /* Moves towards a frame for a bounded time, and says whether it got there. NULL if live. */
    bool (*seek)(struct source *source, uint64_t frame, bool *arrived, struct error *error);
    /* As inspect_answer does. */
    bool (*ask)(struct source *source, const char *request, byte_array *reply, struct error *error);
    /* An observer's confidences from a frame on, as far as a bounded time allows. NULL if live. */
    bool (*history)(struct source *source, uint64_t observer, uint64_t from, byte_array *reply,
                    struct error *error);
    /* The entities that fit a text, as entity_search.h lists them. */
    bool (*search)(struct source *source, const char *text, byte_array *reply, struct error *error);
    /* The detections from an index on, as far as a bounded time allows. NULL if live. */
    bool (*detections)(struct source *source, uint64_t from, byte_array *reply,
                       struct error *error);
    /* What `percept coverage --json` prints. NULL if live. */
    bool (*coverage)(struct source *source, byte_array *reply, struct error *error);
    /* The page's `Standing`: whether the world is still there, and has its host. NULL unless live.
     */
    void (*standing)(struct source *source, byte_array *reply);
    void (*close)(struct source *source);
};

enum exit_status source_open_live(const struct arguments *arguments, struct source **source,
                                  struct error *error);
/* A recording, or a scenario, which is first played to a temporary one. */
enum exit_status source_open_file(const char *path, struct source **source, struct error *error);
