/* One YAML value as the field that a setting takes. */
#pragma once

#include "files/yaml/items.h"

/* Converts `node` by the row's type, and checks it. `name` must last as long as the field. */
bool value_read(const struct item_reader *reader, const char *verb, const struct setting *row,
                const char *name, const struct node *node, struct field *field,
                struct error *error);
