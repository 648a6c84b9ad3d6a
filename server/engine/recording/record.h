/* One record of a recording: its size, its message and a checksum. */
#pragma once

#include "base/array.h"
#include "engine/level/stored.h"
#include "engine/recording/recording.pb-c.h"

enum {
    RECORD_SIZE_BYTES = 4,
    RECORD_FRAMING_BYTES = 12
};

extern const struct stored_format recording_format;

/* Replaces `bytes`. False if the record is too large for the format. */
bool record_pack(const Recording__Record *record, byte_array *bytes);
/* Fills in the checksum: a step of its own, so that the writer's thread can take it. */
void record_seal(byte_array *bytes);

/* The size of the record that starts with these RECORD_SIZE_BYTES, or 0 if none can. */
size_t record_whole_size(const unsigned char *bytes);
/* Unpacks a whole record into `arena`. NULL if it is damaged. */
const Recording__Record *record_unpack(const unsigned char *bytes, struct arena *arena);
