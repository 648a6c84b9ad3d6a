/* A program that we start and read from. It cannot outlive this process, however that ends. */
#pragma once

#include "base/error.h"

#include <stddef.h>

#ifdef _WIN32
#define PROGRAM_SUFFIX ".exe"
#else
#define PROGRAM_SUFFIX ""
#endif

struct child_process;

/* `words` ends with NULL, and its first is a path or a name on PATH. NULL on failure, though a
 * program that cannot be run may instead show as one that prints nothing. */
struct child_process *child_start(const char *const *words);
/* Gives how many bytes of its standard output came, or 0 at its end or after the timeout. */
size_t child_read(struct child_process *child, char *bytes, size_t size, int timeout_ms);
/* Ends and frees it. False if it had failed, or did not end cleanly; the error follows its name. */
bool child_stop(struct child_process *child, struct error *error);
