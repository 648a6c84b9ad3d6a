#include "base/array.h"

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + 4;
    *capacity = grown > wanted ? grown : wanted;
    return memory_resize(items, *capacity, size);
}
