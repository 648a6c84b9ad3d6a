/* A recording's sink that writes a file. It has a thread of its own, so a slow or full disk can end
 * the recording but never holds up the world. */
#pragma once

#include "engine/recording/sink.h"

enum {
    WRITER_QUEUE_BYTES = 64 << 20
};

/* Creates or empties the file. `queue_bytes` is how far the disk may fall behind, or 0 for
 * WRITER_QUEUE_BYTES. NULL on failure. */
struct recording_sink *writer_open(const char *path, size_t queue_bytes, struct error *error);
/* Waits for what is queued to be written. False after a failure that the recorder has not been
 * told of. NULL is allowed. */
bool writer_close(struct recording_sink *sink, struct error *error);
