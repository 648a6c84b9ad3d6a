/* The sections that scenarios and the daemon's config share. */
#pragma once

#include "files/yaml/items.h"

#define DEFINITION_SECTIONS                                                                        \
    "include", "materials", "level_materials", "pains", "stances", "profiles"

/* Appends a `material`, `level_material`, `pain_type` or `profile` item for each entry of those
 * sections of `root`. Those of the files that it includes come first. Other keys are the caller's.
 */
bool definitions_read(const struct item_reader *reader, const struct node *root,
                      file_item_array *items, struct error *error);

/* The same from a scenario, a config or a file of definitions alone. */
bool definitions_load(const char *path, struct arena *arena, file_item_array *items,
                      struct error *error);

struct world_limits;

/* Applies the items to a scratch simulation, to find what only that can refuse, such as a cycle of
 * `extends`. `limits` may be NULL. */
bool definitions_check(const file_item_array *items, const struct world_limits *limits,
                       struct error *error);

/* The bare items, as a frame takes them. */
struct item *items_of(const file_item_array *items, struct arena *arena);
