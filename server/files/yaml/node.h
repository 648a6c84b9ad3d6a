/* Reading the values of a document. Nothing is guessed: `15m` is no number and `flase` no truth. */
#pragma once

#include "files/yaml/document.h"

/* Whether two keys or words are the same but for ASCII case. */
bool same_word(const char *a, const char *b);

/* The value under `key` in any letter case, or NULL. `map` may be NULL, or no map. */
const struct node *node_find(const struct node *map, const char *key);
/* A copy of `map` without the `keys`, which end with NULL. */
const struct node *node_without(const struct node *map, const char *const *keys,
                                struct arena *arena);

/* A key with nothing after it passes as an empty map or list. `what` names it in the error. */
bool node_expect(const struct node *node, enum node_kind kind, const char *what,
                 struct error *error);
/* Refuses a key that is not among `keys`, or is there twice in different case. One that starts
 * with "x-" is the user's own, to hold anchors or notes. */
bool node_check_keys(const struct node *map, const char *what, const char *const *keys,
                     struct error *error);
/* Fails for an unknown key, with `nearest` (or "") or the likely slip of typing as advice. */
bool node_unknown_key(const struct node *key, const char *name, const char *what,
                      const char *nearest, struct error *error);
/* For errors: "a list", "empty", or the text in quotes. */
const char *node_describe(const struct node *node, char *text, size_t size);

/* Each is false, with no error, if the node is not one. */
bool node_number(const struct node *node, double *number);
bool node_id(const struct node *node, uint64_t *id);
bool node_bool(const struct node *node, bool *value);
/* Whether it is text and no number, so that in place of an id it can only be a name. */
bool node_is_name(const struct node *node);
