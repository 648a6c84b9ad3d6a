/* A table of rays, as programs and spreadsheets save it. */
#pragma once

#include "import/import.h"

enum {
    RAYS_MAX = 10000000
};

enum verdict {
    VERDICT_NONE,
    VERDICT_CLEAR,
    VERDICT_BLOCKED
};

struct ray_row {
    struct vec3 from, to; /* in glTF metres */
    size_t line;
    enum verdict expected;
};

typedef ARRAY(struct ray_row) ray_row_array;

/* Appends at least one ray, or fails. Errors start with the path and the line. */
bool rays_read(const char *path, enum coordinates coordinates, ray_row_array *rays,
               warning_array *warnings, struct error *error);
