/* The files of page/, which embed.py compiles in. */
#pragma once

#include <stddef.h>

struct asset {
    const char *name, *type;
    const unsigned char *bytes;
    size_t size;
};

/* Ends with a zeroed one. */
extern const struct asset viewer_assets[];
