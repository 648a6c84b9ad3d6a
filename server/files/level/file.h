/* Whole files. Errors start with the path. */
#pragma once

#include "system/file_reading.h"

#include <stdint.h>

/* Writes beside `path`, syncs and renames, so that a failure leaves the old file as it was. */
bool file_replace(const char *path, const void *bytes, size_t size, struct error *error);
/* 0 if that is not known, as for a pipe. */
uint64_t file_size(const char *path);

/* The steps of writing, for files that grow. Each gives a libuv error, below 0, on failure. */
int file_create(const char *path, int flags);
int file_write_all(int file, const void *bytes, size_t size);
/* Syncs and closes. */
int file_finish(int file);
