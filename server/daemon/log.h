/* The daemon's log, on standard error. Any thread may write to it. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>

enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
};

/* Call it before other threads start. */
void log_start(bool json, enum log_level least);
/* One line. `world` may be NULL. What is not printable is replaced. */
void log_write(enum log_level level, const char *world, const char *format, ...) PRINTF_LIKE(3, 4);

#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
