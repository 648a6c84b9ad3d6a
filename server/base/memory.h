/* The heap, for the daemon and the tools. Inputs are bounded before they get here, so running out
 * means the machine is: these say so and abort, and the host's recovery takes over. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, and never NULL. */
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
/* Keeps the contents; does not zero what it adds. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* NULL stays NULL. */
char *memory_copy_text(const char *text);
/* For every block from the functions above, and no other. NULL is allowed. */
void memory_free(void *block);
