/* What cooked levels and recordings share: a signature, integers, and bounded unpacking. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <protobuf-c/protobuf-c.h>

enum {
    STORED_MAGIC_BYTES = 8,
    STORED_SIGNATURE_BYTES = STORED_MAGIC_BYTES + 4
};

struct stored_format {
    const char *name; /* as in "not a NAME" */
    unsigned char magic[STORED_MAGIC_BYTES];
    uint32_t version; /* raised only by a change that older readers would misread */
};

bool stored_recognise(const struct stored_format *format, const void *bytes, size_t size);
void stored_sign(const struct stored_format *format, unsigned char *bytes);
bool stored_check(const struct stored_format *format, const void *bytes, size_t size,
                  struct error *error);

/* Little-endian. */
uint32_t stored_u32(const unsigned char *bytes);
void stored_put_u32(unsigned char *bytes, uint32_t value);

/* NULL if the bytes are no such message, or would take more than `most_bytes` of the arena. */
void *stored_unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size,
                    size_t most_bytes, struct arena *arena);
