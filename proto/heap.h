/* The heap of the libraries, and of the code that they share with the daemon. It is the C library's
 * unless the game has lent its own. Running out is reported, and never ends the process. */
#pragma once

#include <stddef.h>

struct heap_hooks {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block);
    void *context;
};

/* Zeroed hooks mean the C library. Each block remembers where it came from, so those that exist
 * already are still freed correctly. No other thread may be allocating during the call. */
void heap_set_hooks(struct heap_hooks hooks);

/* These return NULL if memory has run out. Blocks are aligned as malloc's are. */
void *heap_allocate(size_t size);
void *heap_allocate_zeroed(size_t count, size_t size);
/* Keeps the first `kept` bytes. On failure the old block is untouched. `block` may be NULL. */
void *heap_resize(void *block, size_t kept, size_t size);
/* NULL is allowed. */
void heap_free(void *block);
