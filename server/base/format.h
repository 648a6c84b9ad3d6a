/* snprintf that always writes a decimal point. Inside a game, the process's locale may ask for a
 * comma, and it is not ours to change. */
#pragma once

#include "base/array.h"
#include "base/compiler.h"

#include <stdarg.h>
#include <stddef.h>

/* Both give the length of the whole text, even if only a part fits. `text` may be NULL if `size` is
 * 0. Numbers with a fraction are doubles, and take no width. */
size_t format_text(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
size_t format_text_list(char *text, size_t size, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
/* Adds to a text that has no zero at its end. */
void format_append(byte_array *text, const char *format, ...) PRINTF_LIKE(2, 3);
