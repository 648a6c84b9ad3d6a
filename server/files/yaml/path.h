/* Paths that a file names. */
#pragma once

#include "base/arena.h"

/* `path` as seen from the folder of `file`, unless it is absolute. Backslashes, as Windows users
 * type them, become slashes. */
const char *path_beside(const char *file, const char *path, struct arena *arena);
