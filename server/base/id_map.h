/* A hash map from non-zero 64-bit ids to array indices. A zeroed one is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

struct id_map {
    struct id_map_entry {
        uint64_t id;
        uint32_t index;
    } * entries;
    size_t count, capacity;
};

/* Spreads every bit of `value` over the result. */
static inline uint64_t id_mix(uint64_t value)
{
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9U;
    return value ^ value >> 32;
}

/* NO_INDEX if it is absent. */
uint32_t id_map_find(const struct id_map *map, uint64_t id);
void id_map_put(struct id_map *map, uint64_t id, uint32_t index);
void id_map_remove(struct id_map *map, uint64_t id);
/* Keeps its memory. */
void id_map_clear(struct id_map *map);
void id_map_free(struct id_map *map);
