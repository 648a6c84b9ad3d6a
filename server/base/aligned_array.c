#include "base/aligned_array.h"

#include <stdint.h>

void *aligned_array_grow(void **block, void *items, size_t *capacity, size_t wanted, size_t size,
                         size_t alignment)
{
    size_t kept = *capacity * size, offset = items ? (size_t)((char *)items - (char *)*block) : 0;
    size_t grown = *capacity + *capacity / 2;
    *capacity = grown > wanted ? grown : wanted;
    char *start = *block = memory_resize(*block, *capacity + 1, size);
    return memmove(start + (-(uintptr_t)start & (alignment - 1)), start + offset, kept);
}
