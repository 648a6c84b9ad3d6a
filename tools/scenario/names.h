/* The names that a scenario gives to things, so that a name may stand wherever an id goes. */
#pragma once

#include "base/id_map.h"
#include "files/yaml/items.h"

/* Each kind has ids and names of its own. */
enum id_kind {
    ID_ENTITY,
    ID_OCCLUDER,
    ID_OPENING,
    ID_LIGHT,
    ID_SUBSCRIPTION,
    ID_SQUAD,
    ID_CLIENT,
    ID_KINDS
};

struct named_id {
    enum id_kind kind;
    const char *name;
    uint64_t id;
    uint32_t line, other_line; /* the second is 0 unless another id has this name too */
};

/* A zeroed one is empty. It points into the document. */
struct names {
    ARRAY(struct named_id) all;
    struct id_map by_hash;
};

/* The lists at the top of a scenario, and the verb of their entries. */
struct listed_kind {
    const char *section, *verb;
    enum id_kind kind;
};

/* In the order in which they are made; ends with a zeroed one. */
extern const struct listed_kind listed_kinds[];

/* Reads every name in the document, and gives a free id to each that has none. */
void names_gather(struct names *names, const struct node *root);
void names_free(struct names *names);

/* 0 if no one thing has that name. */
uint64_t names_id(const struct names *names, enum id_kind kind, const char *name);
/* The same, but it says what is wrong. */
bool names_find(const struct names *names, enum id_kind kind, const struct node *name, uint64_t *id,
                struct error *error);
/* NULL if it has none. Slow: for messages. */
const char *names_of(const struct names *names, enum id_kind kind, uint64_t id);
/* What an id in this field of this verb refers to. */
enum id_kind id_kind_of(const char *verb, const char *field);
