/* What a file says of its surfaces, beyond their shape. Every surface blocks sight until a rule
 * says otherwise, so whatever looks as if it should not is named in a warning, with that rule. */
#pragma once

#include "base/arena.h"
#include "base/id_map.h"
#include "import/import.h"

enum {
    ADVICE_NAMES_SHOWN = 4
};

/* The first few of any number of names. */
struct name_sample {
    const char *first[ADVICE_NAMES_SHOWN];
    struct id_map hashes; /* of them all */
};

/* A zeroed one is empty. */
struct advice {
    struct name_sample hidden;
    struct id_map see_through; /* hashes of materials' names */
    struct arena names;
};

/* An object that was left out because the file marks it as hidden. */
void advice_note_hidden(struct advice *advice, const char *object);
/* `material` is the name as the level has it. */
void advice_note_see_through(struct advice *advice, const char *material);

/* Adds the warnings for a level that has passed level_check. */
void advice_give(struct advice *advice, const struct level *level, const char *path,
                 const struct import_options *options, warning_array *warnings);
void advice_free(struct advice *advice);
