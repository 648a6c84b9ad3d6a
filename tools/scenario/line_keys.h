/* The keys that lines have, and what each may hold. */
#pragma once

#include "base/text.h"

enum key_shape {
    KEY_ANY,
    KEY_NUMBER,
    KEY_ENTITY,
    KEY_OBSERVER,
    KEY_BOOL,
    KEY_WORD,
    KEY_NAME,
    KEY_SENSE,
    KEY_CAUSE,
    KEY_SENSOR,
    KEY_CLIENT,
    KEY_POSITION,
    KEY_POSITIONS,
    KEY_VALUE, /* a number, or a list of ids */
    KEY_TARGETS,
    KEY_SENSES /* an explanation's, by name */
};

struct line_key {
    const char *name;
    enum key_shape shape;
    const char *const *words[2]; /* each ends with NULL */
};

/* In any letter case. NULL if no line has it. */
const struct line_key *line_key_find(const char *name);
void line_keys_suggest(struct nearest *nearest);
