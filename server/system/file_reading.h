/* Reading a whole file with the C library alone. Errors start with the path. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdint.h>

/* Replaces `bytes`, and puts a zero byte after them that is not counted. */
bool file_read(const char *path, size_t most_bytes, byte_array *bytes, struct error *error);
