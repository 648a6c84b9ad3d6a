/* A named value, as it comes from the API, the wire or a file. It owns nothing. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum field_kind {
    FIELD_NUMBERS, /* also true and false, as 1 and 0 */
    FIELD_VECTORS, /* three numbers each */
    FIELD_IDS,
    FIELD_TEXTS
};

/* A single value is a list of one. An empty list, of any kind, clears what is optional. */
struct field {
    const char *name;
    enum field_kind kind;
    size_t count;
    const double *numbers;
    const uint64_t *ids;
    const char *const *texts;
};

#define FIELD_LIST_(field_name, field_kind, member, type, ...)                                     \
    {                                                                                              \
        .name = (field_name), .kind = (field_kind),                                                \
        .count = sizeof((type[]){__VA_ARGS__}) / sizeof(type), .member = (type[]){__VA_ARGS__},    \
    }
/* Initialisers: `struct field at = NUMBERS_FIELD("at", 1, 0, 2);` */
#define NUMBERS_FIELD(name, ...)                                                                   \
    FIELD_LIST_(name, FIELD_NUMBERS, numbers, const double, __VA_ARGS__)
#define IDS_FIELD(name, ...) FIELD_LIST_(name, FIELD_IDS, ids, const uint64_t, __VA_ARGS__)
#define TEXTS_FIELD(name, ...) FIELD_LIST_(name, FIELD_TEXTS, texts, const char *const, __VA_ARGS__)

/* The last field of this name, or NULL. */
const struct field *field_find(const struct field *fields, size_t count, const char *name);
/* The value at `index` as an id: one, or a whole number that a double holds exactly. */
bool field_id(const struct field *field, size_t index, uint64_t *id);
struct field field_copy(const struct field *field, struct arena *arena);
