/* Reads a text file a line at a time, however it was saved: with LF, CRLF or CR, and in UTF-8,
 * UTF-16 or a Western Windows code page. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

enum {
    TEXT_LINE_BYTES_MAX = 1 << 20
};

struct text_file {
    const char *path;
    ARRAY(char) line; /* UTF-8, without its ending; the caller may edit it */
    size_t number;    /* of that line, from 1 */
    bool unended;     /* it is the last, and has no ending */
    bool failed;
    uint64_t done_bytes, size;

    FILE *file;
    const char *encoding; /* NULL until the first block has been read */
    unsigned char raw[1 << 14];
    size_t raw_count;
    byte_array decoded;
    size_t next; /* in `decoded` */
    bool after_return;
};

/* Errors start with the path. */
bool text_file_open(struct text_file *text, const char *path, struct error *error);
/* False at the end, or with `failed` and the error set. */
bool text_file_next(struct text_file *text, struct error *error);
void text_file_close(struct text_file *text);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);
/* Ignores ASCII case. */
bool text_is(const char *text, const char *word);
/* With its dot; "" if there is none. */
const char *path_extension(const char *path);
