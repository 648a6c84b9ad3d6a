/* An ARRAY of elements that ask for more alignment than the heap gives, such as a cache line's.
 * Only these two macros may grow or free one. */
#pragma once

#include "base/array.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised. */
#define ALIGNED_ARRAY(type)                                                                        \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
        void *block;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

void *aligned_array_grow(void **block, void *items, size_t *capacity, size_t wanted, size_t size,
                         size_t alignment) __attribute__((returns_nonnull));

#define aligned_array_reserve(array, wanted)                                                       \
    ((array)->items =                                                                              \
         (array)->items && (wanted) <= (array)->capacity                                           \
             ? (array)->items                                                                      \
             : aligned_array_grow(&(array)->block, (array)->items, &(array)->capacity, (wanted),   \
                                  sizeof *(array)->items, _Alignof(__typeof__(*(array)->items))))

#define aligned_array_free(array)                                                                  \
    (memory_free((array)->block), (void)memset((array), 0, sizeof *(array)))
