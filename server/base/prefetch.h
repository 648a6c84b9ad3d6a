/* Asks for memory ahead of its use. A miss costs as much as hundreds of instructions, but misses
 * that are asked for early overlap with each other and with the work in hand. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_BYTES = 64,
    PREFETCH_BURST_BYTES = 1024 /* about what a CPU can have on its way at once */
};

/* GCC takes a function that only prefetches to have no effect, and drops calls to it. */
#define PREFETCH_KEEP() __asm__ volatile("")

static inline void prefetch(const void *start, size_t size)
{
    if (size == 0)
        return;
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + size - 1);
    PREFETCH_KEEP();
}

#define prefetch_array(array) prefetch((array)->items, (array)->count * sizeof *(array)->items)
