#include "engine/recording/record.h"

#include <sodium.h>

enum {
    SIZE_BYTES = 4,
    CHECKSUM_BYTES = RECORD_FRAMING_BYTES - SIZE_BYTES,
    MESSAGE_MAX_BYTES = INT32_MAX,
    /* Honest frames of tiny fields swell by about 12. */
    SWELLING_MAX = 32,
    UNPACK_SLACK_BYTES = 1 << 16
};

_Static_assert(CHECKSUM_BYTES == crypto_shorthash_BYTES, "the checksum fills the framing");

const struct stored_format recording_format = {
    "recording", {0x89, 'P', 'R', 'E', 'C', 'D', '\r', '\n'}, 1};

/* SipHash-2-4 under a key of zeros: it finds damage, and proves nothing. */
static void checksum(const unsigned char *bytes, size_t size, unsigned char *sum)
{
    static const unsigned char key[crypto_shorthash_KEYBYTES] = {0};
    crypto_shorthash(sum, bytes, size, key);
}

bool record_pack(const Recording__Record *record, byte_array *bytes)
{
    size_t size = recording__record__get_packed_size(record);
    if (size > MESSAGE_MAX_BYTES)
        return false;
    bytes->count = bytes->capacity = size + RECORD_FRAMING_BYTES;
    bytes->items = memory_resize(bytes->items, bytes->count, 1);
    stored_put_u32(bytes->items, (uint32_t)size);
    recording__record__pack(record, bytes->items + SIZE_BYTES);
    return true;
}

void record_seal(byte_array *bytes)
{
    size_t covered = bytes->count - CHECKSUM_BYTES;
    checksum(bytes->items, covered, bytes->items + covered);
}

const Recording__Record *record_read(struct record_reader *reader, uint64_t *offset,
                                     struct arena *arena)
{
    byte_array *bytes = &reader->bytes;
    array_reserve(bytes, SIZE_BYTES);
    if (fseeko(reader->file, (off_t)*offset, SEEK_SET) != 0 ||
        fread(bytes->items, SIZE_BYTES, 1, reader->file) != 1)
        return NULL;
    size_t size = stored_u32(bytes->items), whole = size + RECORD_FRAMING_BYTES;
    if (size > MESSAGE_MAX_BYTES || *offset + whole > reader->size)
        return NULL;
    array_reserve(bytes, whole);
    if (fread(bytes->items + SIZE_BYTES, whole - SIZE_BYTES, 1, reader->file) != 1)
        return NULL;
    unsigned char sum[CHECKSUM_BYTES];
    checksum(bytes->items, SIZE_BYTES + size, sum);
    if (memcmp(sum, bytes->items + SIZE_BYTES + size, CHECKSUM_BYTES) != 0)
        return NULL;
    const Recording__Record *record =
        stored_unpack(&recording__record__descriptor, bytes->items + SIZE_BYTES, size,
                      SWELLING_MAX * size + UNPACK_SLACK_BYTES, arena);
    if (record)
        *offset += whole;
    return record;
}
