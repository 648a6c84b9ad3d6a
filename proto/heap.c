#include "proto/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Precedes every block. Its size keeps the alignment of the widest SSE and NEON types. */
union heap_header {
    struct {
        void (*release)(void *context, void *block); /* NULL for the C library */
        void *context;
    } owner;
    uint8_t padding[16];
};

#define BLOCK_MAX_BYTES (SIZE_MAX / 2)

static struct heap_hooks current;

void heap_set_hooks(struct heap_hooks hooks)
{
    current = hooks;
}

static void *add_header(union heap_header *header)
{
    if (!header)
        return NULL;
    header->owner.release = current.release;
    header->owner.context = current.context;
    return header + 1;
}

void *heap_allocate(size_t size)
{
    if (size > BLOCK_MAX_BYTES)
        return NULL;
    size += sizeof(union heap_header);
    return add_header(current.allocate ? current.allocate(current.context, size) : malloc(size));
}

void *heap_allocate_zeroed(size_t count, size_t size)
{
    if (size != 0 && count > BLOCK_MAX_BYTES / size)
        return NULL;
    if (!current.allocate)
        return add_header(calloc(1, sizeof(union heap_header) + count * size));
    void *block = heap_allocate(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *heap_resize(void *block, size_t kept, size_t size)
{
    if (!block)
        return heap_allocate(size);
    union heap_header *header = (union heap_header *)block - 1;
    if (!current.allocate && !header->owner.release && size <= BLOCK_MAX_BYTES)
        return add_header(realloc(header, sizeof *header + size));
    void *moved = heap_allocate(size);
    if (moved) {
        memcpy(moved, block, kept < size ? kept : size);
        heap_free(block);
    }
    return moved;
}

void heap_free(void *block)
{
    if (!block)
        return;
    union heap_header *header = (union heap_header *)block - 1;
    if (header->owner.release)
        header->owner.release(header->owner.context, header);
    else
        free(header);
}
