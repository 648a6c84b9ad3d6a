/* Asks for memory ahead of its use. A miss costs as much as hundreds of instructions, but misses
 * that are asked for early overlap with each other and with the work in hand. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_BYTES = 64
};

/* GCC takes a function that only prefetches to have no effect, and drops calls to it. */
#define PREFETCH_KEEP() __asm__ volatile("")

/* For what starts at the start of a line. */
static inline void prefetch_lines(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
    PREFETCH_KEEP();
}

static inline void prefetch(const void *start, size_t size)
{
    if (size == 0)
        return;
    prefetch_lines(start, size);
    __builtin_prefetch((const char *)start + size - 1);
}

#define prefetch_array(array) prefetch((array)->items, (array)->count * sizeof *(array)->items)
