/* The scenarios that a command line names, as files or as folders. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

/* A zeroed one is empty. */
struct suite {
    ARRAY(const char *) paths;
    bool has_folder;
    struct arena arena;
};

/* Adds a file, or every scenario in a folder and those under it, by name. A folder with none is an
 * error, since running it would check nothing. */
bool suite_add(struct suite *suite, const char *path, struct error *error);
void suite_free(struct suite *suite);
