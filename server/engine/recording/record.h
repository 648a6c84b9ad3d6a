/* One record of a recording: its size, its message and a checksum. */
#pragma once

#include "base/array.h"
#include "engine/level/stored.h"
#include "engine/recording/recording.pb-c.h"

#include <stdio.h>

enum {
    RECORD_FRAMING_BYTES = 12
};

extern const struct stored_format recording_format;

/* Replaces `bytes`. False if the record is too large for the format. */
bool record_pack(const Recording__Record *record, byte_array *bytes);
/* Fills in the checksum: a step of its own, so that the writer's thread can take it. */
void record_seal(byte_array *bytes);

/* Start with {.file = ..., .size = ...}. */
struct record_reader {
    FILE *file;
    uint64_t size;
    byte_array bytes;
};

/* Reads the record at `offset` into `arena`, and moves the offset past it. NULL if no whole, sound
 * record is there. */
const Recording__Record *record_read(struct record_reader *reader, uint64_t *offset,
                                     struct arena *arena);
