/* Files for one test, in a folder of its own that goes when the test's process exits. Every text
 * that these give lasts until then, and a failure fails the test. */
#pragma once

#include "base/compiler.h"

#include <stddef.h>

const char *scratch_format(const char *format, ...) PRINTF_LIKE(1, 2);
/* The path of `name` in the folder. */
const char *scratch_path(const char *name);
/* Both give the file's path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);
/* Any file's bytes, with a 0 after them. `size` may be NULL. */
const char *scratch_read(const char *path, size_t *size);

/* An environment variable that meson sets for tests, such as PERCEPT_SOURCE. */
const char *test_setting(const char *name);
/* A path in the repository. */
const char *source_path(const char *relative);
