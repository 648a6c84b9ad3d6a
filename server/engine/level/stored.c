#include "engine/level/stored.h"

#include <string.h>

bool stored_recognise(const struct stored_format *format, const void *bytes, size_t size)
{
    return size >= STORED_MAGIC_BYTES && memcmp(bytes, format->magic, STORED_MAGIC_BYTES) == 0;
}

void stored_sign(const struct stored_format *format, unsigned char *bytes)
{
    memcpy(bytes, format->magic, STORED_MAGIC_BYTES);
    stored_put_u32(bytes + STORED_MAGIC_BYTES, format->version);
}

bool stored_check(const struct stored_format *format, const void *bytes, size_t size,
                  struct error *error)
{
    if (!stored_recognise(format, bytes, size))
        return error_set(error, "not a %s", format->name);
    if (size < STORED_SIGNATURE_BYTES)
        return error_set(error, "the %s is cut short", format->name);
    uint32_t version = stored_u32((const unsigned char *)bytes + STORED_MAGIC_BYTES);
    if (version != format->version)
        return error_set(error, "the %s has format version %u, but this release reads version %u",
                         format->name, version, format->version);
    return true;
}

uint32_t stored_u32(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

void stored_put_u32(unsigned char *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

struct budget {
    struct arena *arena;
    size_t left;
};

static void *budget_alloc(void *context, size_t size)
{
    struct budget *budget = context;
    if (size > budget->left)
        return NULL;
    budget->left -= size;
    return arena_alloc(budget->arena, size, 1);
}

static void budget_free(void *context, void *block)
{
    (void)context, (void)block; /* the arena frees it */
}

void *stored_unpack(const ProtobufCMessageDescriptor *descriptor, const void *bytes, size_t size,
                    size_t most_bytes, struct arena *arena)
{
    struct budget budget = {arena, most_bytes};
    ProtobufCAllocator allocator = {budget_alloc, budget_free, &budget};
    return protobuf_c_message_unpack(descriptor, &allocator, size, bytes);
}
