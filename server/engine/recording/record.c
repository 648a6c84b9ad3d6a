#include "engine/recording/record.h"

#include <sodium.h>

enum {
    CHECKSUM_BYTES = RECORD_FRAMING_BYTES - RECORD_SIZE_BYTES,
    MESSAGE_MAX_BYTES = INT32_MAX,
    /* Unpacking a real frame of tiny fields makes it about 12 times as large. */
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
    recording__record__pack(record, bytes->items + RECORD_SIZE_BYTES);
    return true;
}

void record_seal(byte_array *bytes)
{
    size_t covered = bytes->count - CHECKSUM_BYTES;
    checksum(bytes->items, covered, bytes->items + covered);
}

size_t record_whole_size(const unsigned char *bytes)
{
    size_t size = stored_u32(bytes);
    return size <= MESSAGE_MAX_BYTES ? size + RECORD_FRAMING_BYTES : 0;
}

const Recording__Record *record_unpack(const unsigned char *bytes, struct arena *arena)
{
    size_t size = stored_u32(bytes);
    unsigned char sum[CHECKSUM_BYTES];
    checksum(bytes, RECORD_SIZE_BYTES + size, sum);
    if (memcmp(sum, bytes + RECORD_SIZE_BYTES + size, CHECKSUM_BYTES) != 0)
        return NULL;
    return stored_unpack(&recording__record__descriptor, bytes + RECORD_SIZE_BYTES, size,
                         SWELLING_MAX * size + UNPACK_SLACK_BYTES, arena);
}
