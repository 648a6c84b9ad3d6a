#include "proto/host_link/framing.h"

#include "proto/heap.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Poses are copied to and from the wire as they lie in memory, which must be little-endian."
#endif

enum {
    FIRST_BLOCK_BYTES = 4096,
    KEPT_BLOCK_BYTES = 4 << 20,
    /* The tersest honest items swell about 15 times; a list of empty messages, 68 times. */
    SWELLING_MOST = 32,
    SWELLING_GRACE_BYTES = 64 << 10
};

struct link_block {
    struct link_block *next;
    size_t used, size;
    alignas(double) uint8_t bytes[];
};

uint32_t link_read_prefix(const uint8_t prefix[LINK_PREFIX_BYTES])
{
    uint32_t size = 0;
    for (int i = 0; i < LINK_PREFIX_BYTES; i++)
        size |= (uint32_t)prefix[i] << 8 * i;
    return size;
}

size_t link_packed_size(const ProtobufCMessage *message)
{
    return LINK_PREFIX_BYTES + protobuf_c_message_get_packed_size(message);
}

void link_pack(const ProtobufCMessage *message, uint8_t *bytes)
{
    size_t size = protobuf_c_message_pack(message, bytes + LINK_PREFIX_BYTES);
    for (int i = 0; i < LINK_PREFIX_BYTES; i++)
        bytes[i] = (uint8_t)(size >> 8 * i);
}

static const struct link_heap *heap_of(const struct link_arena *arena)
{
    static const struct link_heap usual = {heap_allocate, heap_free};
    return arena->heap ? arena->heap : &usual;
}

static struct link_block *add_block(struct link_arena *arena, size_t wanted)
{
    size_t size = arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK_BYTES;
    if (size > KEPT_BLOCK_BYTES)
        size = KEPT_BLOCK_BYTES;
    if (size < wanted)
        size = wanted;
    struct link_block *block = heap_of(arena)->allocate(sizeof *block + size);
    if (!block)
        return NULL;
    *block = (struct link_block){.next = arena->blocks, .size = size};
    arena->blocks = block;
    return block;
}

void *link_arena_take(struct link_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size_t rounded = (size + sizeof(double) - 1) & ~(sizeof(double) - 1);
    struct link_block *block = arena->blocks;
    if (!block || block->size - block->used < rounded)
        block = add_block(arena, rounded);
    if (!block)
        return NULL;
    block->used += rounded;
    return block->bytes + block->used - rounded;
}

static void *take(void *context, size_t size)
{
    struct link_arena *arena = context;
    if (size > arena->allowance)
        return NULL;
    arena->allowance -= size;
    return link_arena_take(arena, size);
}

static void keep(void *context, void *pointer)
{
    (void)context;
    (void)pointer;
}

void *link_unpack(const ProtobufCMessageDescriptor *descriptor, struct link_arena *arena,
                  const uint8_t *bytes, size_t size)
{
    uint64_t allowance = SWELLING_GRACE_BYTES + (uint64_t)size * SWELLING_MOST;
    arena->allowance = allowance < SIZE_MAX / 2 ? (size_t)allowance : SIZE_MAX / 2;
    ProtobufCAllocator allocator = {.alloc = take, .free = keep, .allocator_data = arena};
    return protobuf_c_message_unpack(descriptor, &allocator, size, bytes);
}

void link_arena_reset(struct link_arena *arena)
{
    struct link_block *kept = arena->blocks;
    if (kept && kept->size <= KEPT_BLOCK_BYTES)
        arena->blocks = kept->next;
    else
        kept = NULL;
    link_arena_free(arena);
    if (kept)
        *kept = (struct link_block){.size = kept->size};
    arena->blocks = kept;
}

void link_arena_free(struct link_arena *arena)
{
    while (arena->blocks) {
        struct link_block *next = arena->blocks->next;
        heap_of(arena)->release(arena->blocks);
        arena->blocks = next;
    }
}

bool link_name_is_valid(const char *name)
{
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                 "0123456789_-");
    return length >= 1 && length <= LINK_NAME_BYTES && name[length] == '\0';
}
