/* Open addressing with linear probing, at most half full. */
#include "hash_map.h"

#include "proto/heap.h"

enum {
    FIRST_SLOTS = 64
};

struct hash_map_slot {
    uint64_t key;
    uint32_t value; /* 0 in an empty slot */
};

static size_t home_slot(const struct hash_map *map, uint64_t key)
{
    return (size_t)key & (map->capacity - 1);
}

/* Returns the key's slot, or the empty one where it belongs. */
static size_t find(const struct hash_map *map, uint64_t key)
{
    size_t i = home_slot(map, key);
    while (map->slots[i].value != 0 && map->slots[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return i;
}

static bool make_room(struct hash_map *map)
{
    if (2 * map->count < map->capacity)
        return true;
    struct hash_map grown = *map;
    grown.capacity = map->capacity ? 2 * map->capacity : FIRST_SLOTS;
    grown.slots = heap_allocate_zeroed(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value != 0)
            grown.slots[find(&grown, map->slots[i].key)] = map->slots[i];
    heap_free(map->slots);
    *map = grown;
    return true;
}

/* Moves later slots back over the hole, so that no search stops short at it. */
static void erase(struct hash_map *map, size_t hole)
{
    size_t mask = map->capacity - 1;
    for (size_t i = (hole + 1) & mask; map->slots[i].value != 0; i = (i + 1) & mask) {
        if (((i - home_slot(map, map->slots[i].key)) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = 0;
    map->count--;
}

uint32_t percept_map_get(const struct hash_map *map, uint64_t key)
{
    return map->count > 0 ? map->slots[find(map, key)].value : 0;
}

void percept_map_put(struct hash_map *map, uint64_t key, uint32_t value)
{
    if (value == 0) {
        if (percept_map_get(map, key) != 0)
            erase(map, find(map, key));
    } else if (make_room(map)) {
        struct hash_map_slot *slot = &map->slots[find(map, key)];
        map->count += slot->value == 0;
        *slot = (struct hash_map_slot){key, value};
    } else {
        map->out_of_memory = true;
    }
}

void percept_map_free(struct hash_map *map)
{
    heap_free(map->slots);
    *map = (struct hash_map){0};
}

uint64_t percept_hash_text(uint64_t hash, const char *text)
{
    uint64_t word = 0;
    for (int i = 1; *text; text++, i++) {
        word = word << 8 | (uint8_t)*text;
        if (i % 8 == 0) {
            hash = hash_add(hash, word);
            word = 0;
        }
    }
    return hash_add(hash, word);
}
