/* A tree of named values: how the simulation hands over explanations, with no format of its own. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

#include <stdint.h>

enum fact_kind {
    FACT_MAP,
    FACT_LIST,
    FACT_BOOL,
    FACT_NUMBER,
    FACT_ID,
    FACT_TEXT,
    FACT_VECTOR
};

struct fact {
    const char *key; /* NULL in a list */
    enum fact_kind kind;
    double number; /* also a bool */
    uint64_t id;
    const char *text;
    struct vec3 vector;
    struct fact *first, *last, *next;
    struct arena *arena;
};

struct fact *facts_root(struct arena *arena);
/* The child with this key, or NULL. */
struct fact *facts_find(const struct fact *parent, const char *key);

/* Each adds a child, copying its key and text. With a NULL parent they do nothing, so the code that
 * senses can explain itself only when asked. */
struct fact *facts_map(struct fact *parent, const char *key);
struct fact *facts_list(struct fact *parent, const char *key);
void facts_bool(struct fact *parent, const char *key, bool value);
void facts_number(struct fact *parent, const char *key, double value);
void facts_id(struct fact *parent, const char *key, uint64_t value);
void facts_vector(struct fact *parent, const char *key, struct vec3 value);
void facts_text(struct fact *parent, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
