/* The last error of a host, a link or a frame: its status, and its cause in words. */
#pragma once

#include <percept/common.h>

struct last_error {
    percept_status status;
    char message[512];
};

/* Sets the error and returns `status`. Never format a double with it: its digits would depend on
 * the locale. */
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
percept_status
percept_fail(struct last_error *error, percept_status status, const char *format, ...);

static inline percept_status fail_no_memory(struct last_error *error)
{
    return percept_fail(error, PERCEPT_NO_MEMORY, "out of memory");
}
