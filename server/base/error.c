#include "base/error.h"

#include "base/format.h"
#include "base/text.h"

#include <stdarg.h>
#include <string.h>

void error_format(struct error *error, const char *format, ...)
{
    struct error made; /* an argument may be the present message */
    va_list arguments;
    va_start(arguments, format);
    format_text_list(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    /* Messages quote what users sent, and go to logs and terminals. */
    text_make_printable(made.message);
    memcpy(error->message, made.message, strlen(made.message) + 1);
}

void error_format_prefix(struct error *error, const char *format, ...)
{
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    format_text_list(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_format(error, "%s%s", prefix, error->message);
}
