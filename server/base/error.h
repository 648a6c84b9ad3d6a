/* Why something failed, in words for the user: where, what, and what to do. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>

struct error {
    char message[512];
};

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool error_failed(void)
{
    return false;
}

/* Both give false, so that a check reads `return error_set(error, ...)`. They are macros so that
 * static analysis sees that too. The prefix goes before the present message, as in "entity 7: ". */
#define error_set(...) (error_format(__VA_ARGS__), error_failed())
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), error_failed())
