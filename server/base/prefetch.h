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

/* For what starts at the start of a line, or for NULL, as the items of an empty array are. */
static inline void prefetch_lines(const void *start, size_t size)
{
    if (!start)
        return;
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

/* For a size that varies. It asks for the first few lines without a loop, whose end the CPU would
 * mispredict. */
static inline void prefetch_varying(const void *start, size_t size)
{
    if (!start)
        return;
    const size_t usual = (size_t)4 * CACHE_LINE_BYTES, last = size - (size > 0);
    for (size_t offset = 0; offset < usual; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + (offset < last ? offset : last));
    for (size_t offset = usual; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + last);
    PREFETCH_KEEP();
}

#define prefetch_array(array)                                                                      \
    prefetch_varying((array)->items, (array)->count * sizeof *(array)->items)
