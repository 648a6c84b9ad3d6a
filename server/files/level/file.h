/* Whole files. Errors start with the path. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Replaces `bytes`, and puts a zero byte after them that is not counted. */
bool file_read(const char *path, size_t most_bytes, byte_array *bytes, struct error *error);
/* Writes beside `path`, syncs and renames, so that a failure leaves the old file as it was. */
bool file_replace(const char *path, const void *bytes, size_t size, struct error *error);
