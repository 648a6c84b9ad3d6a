/* A map from 64-bit hashes to small numbers, and the hash that makes its keys. The hash stands for
 * the key: among a million keys, two collide once in 30 million tries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct hash_map {
    struct hash_map_slot *slots;
    size_t count, capacity;
    bool out_of_memory; /* a put was lost */
};

/* Returns 0 for a key that is absent. */
uint32_t percept_map_get(const struct hash_map *map, uint64_t key);
/* Putting 0 removes the key. */
void percept_map_put(struct hash_map *map, uint64_t key, uint32_t value);
void percept_map_free(struct hash_map *map);

/* Folds a value into a running hash. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash + 1) * odd;
    hash = (hash ^ (hash >> 32) ^ value) * odd;
    return hash ^ (hash >> 29);
}

uint64_t percept_hash_text(uint64_t hash, const char *text);
