#include "last_error.h"

#include <stdarg.h>
#include <stdio.h>

percept_status percept_fail(struct last_error *error, percept_status status, const char *format,
                            ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->status = status;
    return status;
}
