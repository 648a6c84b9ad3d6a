/* Text as editors save it, made into what libyaml takes. */
#pragma once

#include "base/array.h"

/* Appends UTF-8. Reads UTF-16 in either order and with or without a byte-order mark, or else UTF-8
 * in which a stray byte is Windows-1252. Lines and columns stay where they were. */
void encoding_normalise(const unsigned char *bytes, size_t size, byte_array *text);
