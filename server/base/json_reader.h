/* Reads the one shape of JSON that the engine is sent: an object whose values are strings, whole
 * numbers from 0 up, or lists of strings. */
#pragma once

#include "base/field.h"

enum {
    JSON_FIELDS_MAX = 16
};

/* A number is a field of one id, and a string or a list of them a field of texts. */
struct json_fields {
    struct field fields[JSON_FIELDS_MAX];
    size_t count;
};

/* False for any other shape. The texts are in `arena`, and are not checked to be UTF-8. */
bool json_read_fields(const void *bytes, size_t size, struct arena *arena,
                      struct json_fields *object);
