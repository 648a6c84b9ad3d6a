/* Looking up dotted keys in a schema as people type them: in any letter case, a part at a time. */
#pragma once

#include "base/settings.h"
#include "base/text.h"

enum {
    KEY_BYTES = 2 * NAME_MAX_BYTES + 64
};

struct key {
    char name[KEY_BYTES];      /* as the schema spells it; what stands for a * keeps its case */
    const struct setting *row; /* NULL if it is not a setting */
    bool is_named;             /* whether that row has a * in it */
    bool is_group;             /* whether settings lie under it */
};

/* `typed` is shorter than KEY_BYTES. */
void key_look_up(const struct schema *schema, const char *typed, struct key *key);
/* Offers every setting and group that `nearest->wanted` may have meant. */
void key_suggest(const struct schema *schema, struct nearest *nearest);
