/* The built-in profiles. Each is an ordinary `profile` item, which a world applies to itself when a
 * frame first names it, so one that is not used costs nothing. */
#pragma once

#include "base/field.h"

struct preset {
    const char *name;
    const struct field *fields; /* with "name" first */
    size_t field_count;
};

/* Ends with a NULL name. */
extern const struct preset presets[];
