/* Bytes from a text file into UTF-8, by iconv. Every reader of users' text files comes here. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* iconv's name for the encoding of a file that starts with these bytes. */
const char *text_encoding(const unsigned char *start, size_t size);

/* Appends UTF-8 to `text`, and gives how many bytes it has read. That is all of them if `is_last`;
 * otherwise a character that is cut in two is left for the next call. */
size_t text_decode(const char *encoding, const unsigned char *bytes, size_t size, bool is_last,
                   byte_array *text);
