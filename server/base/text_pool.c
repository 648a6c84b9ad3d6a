#include "base/text_pool.h"

#include "base/text.h"

/* The key that the text has, or would get. Texts whose hashes collide take the next free one. */
static uint64_t key_of(const struct text_pool *pool, const char *text)
{
    for (uint64_t key = text_hash(1, text) | 1;; key += 2) {
        uint32_t index = id_map_find(&pool->by_hash, key);
        if (index == NO_INDEX || strcmp(pool->texts.items[index], text) == 0)
            return key;
    }
}

uint32_t text_pool_find(const struct text_pool *pool, const char *text)
{
    return id_map_find(&pool->by_hash, key_of(pool, text));
}

uint32_t text_pool_add(struct text_pool *pool, const char *text)
{
    uint64_t key = key_of(pool, text);
    uint32_t index = id_map_find(&pool->by_hash, key);
    if (index != NO_INDEX)
        return index;
    index = (uint32_t)pool->texts.count;
    array_push(&pool->texts, memory_copy_text(text));
    id_map_put(&pool->by_hash, key, index);
    return index;
}

const char *text_pool_keep(struct text_pool *pool, const char *text)
{
    uint32_t index = text_pool_add(pool, text);
    return pool->texts.items[index];
}

void text_pool_free(struct text_pool *pool)
{
    array_for(text, &pool->texts)
        memory_free(*text);
    array_free(&pool->texts);
    id_map_free(&pool->by_hash);
}
