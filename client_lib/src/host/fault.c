#include "fault.h"

#include <stdarg.h>
#include <stdio.h>

percept_status percept_fault(struct fault *fault, percept_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(fault->message, sizeof fault->message, format, values);
    va_end(values);
    fault->status = status;
    return status;
}
