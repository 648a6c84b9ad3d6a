#include "sim/geometry/eye_cache.h"

enum {
    SET_LIMIT = 64 /* an eye with more targets than this holds walks the trees for the rest */
};

struct eye_cache *eye_cache_create(void)
{
    struct eye_cache *cache = memory_alloc(1, sizeof *cache);
    cache->round = 2; /* so that an unused way is older than any in use */
    return cache;
}

void eye_cache_destroy(struct eye_cache *cache)
{
    if (cache)
        free(cache->memory);
    free(cache);
}

/* Its index among the memos. */
static size_t oldest_way(const struct eye_cache *cache, uint32_t key)
{
    size_t index = (uint64_t)key * cache->set_count >> 32, oldest = 0;
    const uint32_t *rounds = cache->sets[index].rounds;
    for (size_t way = 1; way < MEMO_WAYS; way++)
        if (rounds[way] < rounds[oldest])
            oldest = way;
    return index * MEMO_WAYS + oldest;
}

static struct memo *claim(struct eye_cache *cache, size_t place, uint32_t key, uint32_t round)
{
    cache->sets[place / MEMO_WAYS].keys[place % MEMO_WAYS] = key;
    cache->sets[place / MEMO_WAYS].rounds[place % MEMO_WAYS] = round;
    return &cache->memos[place];
}

static void grow(struct eye_cache *cache)
{
    struct eye_cache old = *cache;
    cache->set_count = old.set_count ? old.set_count * 2 : 1;
    size_t alignment = _Alignof(struct memo), memo_count = (size_t)cache->set_count * MEMO_WAYS;
    char *memory = cache->memory = memory_alloc(1, alignment + memo_count * sizeof *cache->memos +
                                                       cache->set_count * sizeof *cache->sets);
    cache->memos = (struct memo *)(memory + (-(uintptr_t)memory & (alignment - 1)));
    cache->sets = (struct memo_set *)(cache->memos + memo_count);
    for (size_t place = 0; place < (size_t)old.set_count * MEMO_WAYS; place++) {
        const struct memo_set *set = &old.sets[place / MEMO_WAYS];
        uint32_t key = set->keys[place % MEMO_WAYS];
        if (key != 0)
            *claim(cache, oldest_way(cache, key), key, set->rounds[place % MEMO_WAYS]) =
                old.memos[place];
    }
    free(old.memory);
}

static bool is_crowded(const struct eye_cache *cache, uint32_t key)
{
    size_t place = oldest_way(cache, key);
    return cache->round - cache->sets[place / MEMO_WAYS].rounds[place % MEMO_WAYS] <= 1;
}

struct memo *eye_cache_admit(struct eye_cache *cache, uint32_t key)
{
    if (cache->set_count == 0 || (cache->set_count < SET_LIMIT && is_crowded(cache, key)))
        grow(cache);
    struct memo *memo = claim(cache, oldest_way(cache, key), key, cache->round);
    memo->stamp = 0;
    return memo;
}
