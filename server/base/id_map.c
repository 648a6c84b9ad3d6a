#include "base/id_map.h"

#include "base/memory.h"

#include <stdlib.h>

/* Where `id` is, or the free entry where it would go. */
static size_t probe(const struct id_map *map, uint64_t id)
{
    size_t mask = map->capacity - 1, at = id_mix(id) & mask;
    while (map->entries[at].id != 0 && map->entries[at].id != id)
        at = (at + 1) & mask;
    return at;
}

uint32_t id_map_find(const struct id_map *map, uint64_t id)
{
    if (map->count == 0)
        return NO_INDEX;
    const struct id_map_entry *entry = &map->entries[probe(map, id)];
    return entry->id != 0 ? entry->index : NO_INDEX;
}

static void grow(struct id_map *map)
{
    struct id_map old = *map;
    map->capacity = old.capacity > 0 ? 2 * old.capacity : 16;
    map->entries = memory_alloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].id != 0)
            map->entries[probe(map, old.entries[i].id)] = old.entries[i];
    memory_free(old.entries);
}

void id_map_put(struct id_map *map, uint64_t id, uint32_t index)
{
    if (2 * (map->count + 1) > map->capacity)
        grow(map);
    struct id_map_entry *entry = &map->entries[probe(map, id)];
    map->count += entry->id == 0;
    *entry = (struct id_map_entry){id, index};
}

void id_map_remove(struct id_map *map, uint64_t id)
{
    if (id_map_find(map, id) == NO_INDEX)
        return;
    /* Later entries of the run move back, so that no tombstones pile up. */
    size_t mask = map->capacity - 1, gap = probe(map, id);
    for (size_t at = (gap + 1) & mask; map->entries[at].id != 0; at = (at + 1) & mask) {
        size_t home = id_mix(map->entries[at].id) & mask;
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    }
    map->entries[gap].id = 0;
    map->count--;
}

void id_map_clear(struct id_map *map)
{
    for (size_t i = 0; map->count > 0 && i < map->capacity; i++)
        map->entries[i].id = 0;
    map->count = 0;
}

void id_map_free(struct id_map *map)
{
    memory_free(map->entries);
    *map = (struct id_map){0};
}
