/* A set of texts, numbered in the order that they were added. Each copy stays where it is until the
 * pool is freed. A zeroed one is empty. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"

struct text_pool {
    ARRAY(char *) texts;
    struct id_map by_hash;
};

/* The text's number, or NO_INDEX. */
uint32_t text_pool_find(const struct text_pool *pool, const char *text);
/* The text's number. It is copied if it is new. */
uint32_t text_pool_add(struct text_pool *pool, const char *text);
/* The same, but it gives the pool's copy. */
const char *text_pool_keep(struct text_pool *pool, const char *text);
void text_pool_free(struct text_pool *pool);
