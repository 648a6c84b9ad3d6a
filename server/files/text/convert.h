/* The system's own conversion to UTF-8: iconv, or on Windows its code pages. */
#pragma once

#include "base/array.h"

enum {
    /* No byte of any of the encodings makes more than this much UTF-8. */
    TEXT_GROWTH_MAX = 3
};

/* Appends all that comes before the first fault, and gives its size. errno is then EINVAL for a
 * character that the end cuts in two, and EILSEQ for any other. `encoding` is iconv's name. */
size_t text_convert(const char *encoding, const unsigned char *bytes, size_t size,
                    byte_array *text);
