/* A YAML or JSON file as a tree in which every value knows its place. Aliases and merge keys are
 * already resolved, and no map has the same key twice. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

enum {
    DOCUMENT_MAX_BYTES = 64 << 20,
    DOCUMENT_MAX_VALUES = 4000000, /* with every alias written out */
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_TEXT_BYTES = 4096
};

struct place {
    const char *file;
    uint32_t line, column; /* from 1; line 0 is the whole file */
};

enum node_kind {
    NODE_NULL,
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP
};

struct node {
    enum node_kind kind;
    struct place place;
    const char *text; /* as typed; "" for a list or a map */
    size_t count;
    const struct node **keys, **values; /* a list has no keys */
};

/* The tree lives in `arena`. NULL on failure; an empty file is a NODE_NULL. */
const struct node *document_read(const char *path, struct arena *arena, struct error *error);
const struct node *document_parse(const char *name, const void *bytes, size_t size,
                                  struct arena *arena, struct error *error);

/* Puts "file:line:column: " before the error's message. */
void place_prefix(struct place place, struct error *error);
/* Both give false, as error_set and error_prefix do. */
#define node_blame(node, error) (place_prefix((node)->place, error), error_failed())
#define node_fail(node, error, ...) (error_format(error, __VA_ARGS__), node_blame(node, error))
