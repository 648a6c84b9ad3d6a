#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void out_of_memory(size_t count, size_t size)
{
    fprintf(stderr, "percept: out of memory (asked for %zu x %zu bytes)\n", count, size);
    abort();
}

static size_t bytes_of(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory(count, size);
    return bytes > 0 ? bytes : 1;
}

void *memory_alloc(size_t count, size_t size)
{
    void *block = calloc(1, bytes_of(count, size));
    if (!block)
        out_of_memory(count, size);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    void *resized = realloc(block, bytes_of(count, size));
    if (!resized)
        out_of_memory(count, size);
    return resized;
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    if (count > 0)
        memcpy(copy, block, count * size);
    return copy;
}

char *memory_copy_text(const char *text)
{
    return text ? memory_copy(text, strlen(text) + 1, 1) : NULL;
}

void memory_free(void *block)
{
    free(block);
}
