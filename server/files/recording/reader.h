/* Reads a recording's records from a file, at any offset. */
#pragma once

#include "engine/recording/record.h"

#include <stdio.h>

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
