/* Growable arrays. A zeroed one is empty. The macros evaluate `array` more than once. */
#pragma once

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type or a declared name cannot be parenthesised. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define array_for(item, array)                                                                     \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

static inline void *array_room(void *items, size_t *capacity, size_t wanted, size_t size)
{
    return items && wanted <= *capacity ? items : array_grow(items, capacity, wanted, size);
}

#define array_reserve(array, wanted)                                                               \
    ((array)->items =                                                                              \
         array_room((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/* Adds an uninitialised element and gives its address. */
#define array_add(array)                                                                           \
    (array_reserve(array, (array)->count + 1), &(array)->items[(array)->count++])

#define array_push(array, ...) ((void)(*array_add(array) = (__VA_ARGS__)))

#define array_append(array, source, length)                                                        \
    do {                                                                                           \
        size_t added_ = (length);                                                                  \
        if (added_ > 0) {                                                                          \
            array_reserve(array, (array)->count + added_);                                         \
            memcpy((array)->items + (array)->count, (source), added_ * sizeof *(array)->items);    \
            (array)->count += added_;                                                              \
        }                                                                                          \
    } while (0)

/* Grows to at least `length` elements, zeroing the new ones. */
#define array_extend(array, length)                                                                \
    do {                                                                                           \
        size_t length_ = (length);                                                                 \
        if (length_ > (array)->count) {                                                            \
            array_reserve(array, length_);                                                         \
            memset((array)->items + (array)->count, 0,                                             \
                   (length_ - (array)->count) * sizeof *(array)->items);                           \
            (array)->count = length_;                                                              \
        }                                                                                          \
    } while (0)

/* Opens an uninitialised element at `index` and gives its address. */
#define array_insert(array, index)                                                                 \
    (array_reserve(array, (array)->count + 1),                                                     \
     memmove((array)->items + (index) + 1, (array)->items + (index),                               \
             ((array)->count++ - (index)) * sizeof *(array)->items),                               \
     &(array)->items[index])

#define array_remove(array, index)                                                                 \
    ((void)memmove((array)->items + (index), (array)->items + (index) + 1,                         \
                   (--(array)->count - (index)) * sizeof *(array)->items))

/* Keeps, in order, each element `item` for which `condition` holds. */
#define array_keep(array, item, condition)                                                         \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        array_for(item, array)                                                                     \
            if (condition)                                                                         \
                (array)->items[kept_++] = *(item);                                                 \
        (array)->count = kept_;                                                                    \
    } while (0)

#define array_sort(array, compare)                                                                 \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)

#define array_free(array) (memory_free((array)->items), (void)memset((array), 0, sizeof *(array)))

/* -1, 0 or 1, for a comparison function. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(unsigned char) byte_array;
