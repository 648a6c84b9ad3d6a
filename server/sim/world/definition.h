/* The fields that a named thing has been given so far. Edits merge into them, and a checkpoint
 * stores them, so that it needs no format of its own for any definition. */
#pragma once

#include "base/error.h"
#include "sim/world/frame.h"

enum {
    ITEM_FIELDS_MAX = 1024
};

struct definition {
    struct arena arena;
    struct field *fields;
    size_t count;
};

/* Makes `merged` from `old`, which may be NULL, with the item's fields over it. */
bool definition_merge(struct definition *merged, const struct definition *old,
                      const struct item *item, struct error *error);
/* The text of one of its fields, or "". */
const char *definition_text(const struct definition *definition, const char *name);
/* The same, for an item that has not been checked. */
const char *item_text(const struct item *item, const char *name);
void definition_free(struct definition *definition);
