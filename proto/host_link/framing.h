/* Length-prefixed messages, and unpacking them within a bound on memory. */
#pragma once

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

enum {
    LINK_VERSION_LEAST = 1,
    LINK_VERSION_MOST = 1,
    LINK_PREFIX_BYTES = 4,
    LINK_HANDSHAKE_BYTES = 16384,  /* the largest message before a Welcome, either way */
    LINK_PART_BYTES = 512 << 10,   /* of a mesh or checkpoint: fits any daemon's limit */
    LINK_RESPONSE_BYTES = 1 << 30, /* the largest Response */
    LINK_NAME_BYTES = 64
};

/* The size of the message that follows this prefix. */
uint32_t link_read_prefix(const uint8_t prefix[LINK_PREFIX_BYTES]);
/* The size of a message with its prefix, and the packing of both into that much room. */
size_t link_packed_size(const ProtobufCMessage *message);
void link_pack(const ProtobufCMessage *message, uint8_t *bytes);

struct link_heap {
    void *(*allocate)(size_t size);
    void (*release)(void *block);
};

/* Holds unpacked messages. A zeroed one is empty. */
struct link_arena {
    const struct link_heap *heap; /* NULL for that of proto/heap.h */
    struct link_block *blocks;
    size_t allowance;
};

/* NULL if the bytes are malformed, if memory runs out, or if they would swell more than honest
 * messages do. The message lasts until the arena is reset, and does not point into `bytes`. Every
 * list and `bytes` field in it is aligned for doubles. */
void *link_unpack(const ProtobufCMessageDescriptor *descriptor, struct link_arena *arena,
                  const uint8_t *bytes, size_t size);
/* Room for a message that is being built, not zeroed. NULL if memory has run out. */
void *link_arena_take(struct link_arena *arena, size_t size);
/* Keeps one block of modest size, so that steady use allocates nothing. */
void link_arena_reset(struct link_arena *arena);
void link_arena_free(struct link_arena *arena);

/* Whether a world's or a level's name matches [A-Za-z0-9_-]{1,64}. */
bool link_name_is_valid(const char *name);
