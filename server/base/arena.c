#include "base/arena.h"

#include "base/format.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *next;
    size_t used, capacity; /* in units */
    max_align_t units[];
};

enum {
    UNIT_BYTES = _Alignof(max_align_t),
    FIRST_BLOCK_UNITS = 64
};

static void add_block(struct arena *arena, size_t units)
{
    size_t capacity = arena->blocks ? 2 * arena->blocks->capacity : FIRST_BLOCK_UNITS;
    if (capacity < units)
        capacity = units;
    size_t header_units = sizeof(struct arena_block) / UNIT_BYTES;
    struct arena_block *block = memory_resize(NULL, header_units + capacity, UNIT_BYTES);
    *block = (struct arena_block){.next = arena->blocks, .capacity = capacity};
    arena->blocks = block;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX; /* which no heap grants */
    size_t units = bytes / UNIT_BYTES + 1;
    if (!arena->blocks || units > arena->blocks->capacity - arena->blocks->used)
        add_block(arena, units);
    void *start = (char *)arena->blocks->units + arena->blocks->used * UNIT_BYTES;
    arena->blocks->used += units;
    return memset(start, 0, bytes);
}

void *arena_copy(struct arena *arena, const void *source, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    if (count > 0)
        memcpy(copy, source, count * size);
    return copy;
}

char *arena_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = format_text_list(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    format_text_list(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *next = block->next;
        memory_free(block);
        block = next;
    }
}

void arena_reset(struct arena *arena)
{
    if (!arena->blocks)
        return;
    free_blocks(arena->blocks->next);
    arena->blocks->next = NULL;
    arena->blocks->used = 0;
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->blocks);
    arena->blocks = NULL;
}
