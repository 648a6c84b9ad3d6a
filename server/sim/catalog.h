/* Every verb and query that a simulation takes, with its fields: for readers of files, and for the
 * reference page. */
#pragma once

#include "base/settings.h"

struct sense;

enum {
    CATALOG_MAX = 48
};

struct catalog {
    struct schema verbs[CATALOG_MAX], queries[CATALOG_MAX];
    size_t verb_count, query_count;
};

/* `senses` ends with NULL; NULL itself means the built-in ones. */
void catalog_init(struct catalog *catalog, const struct sense *const *senses);
/* NULL for an unknown name; the error then suggests the nearest known one. */
const struct schema *catalog_verb(const struct catalog *catalog, const char *name,
                                  struct error *error);
const struct schema *catalog_query(const struct catalog *catalog, const char *name,
                                   struct error *error);
