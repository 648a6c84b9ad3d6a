#include "proto/heap.h"

#include <percept/common.h>

percept_status percept_set_allocator(const percept_allocator *allocator)
{
    if (!allocator) {
        heap_set_hooks((struct heap_hooks){0});
        return PERCEPT_OK;
    }
    if (allocator->size < sizeof *allocator || !allocator->allocate || !allocator->release)
        return PERCEPT_INVALID;
    heap_set_hooks(
        (struct heap_hooks){allocator->allocate, allocator->release, allocator->context});
    return PERCEPT_OK;
}
