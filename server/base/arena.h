/* Memory that is freed all at once. A zeroed arena is empty. */
#pragma once

#include "base/compiler.h"

#include <stddef.h>

struct arena {
    struct arena_block *blocks;
};

/* Zeroed, aligned for any type, and never NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *source, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *arena_text(struct arena *arena, const char *text);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
/* Keeps the largest block, so that steady use allocates nothing. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
