/* Numbers as any locale writes them: 1234.5, 1234,5, 1,234.5, 1.234,5, 1'234.5 or 1 234,5. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum decimal_mark {
    MARK_POINT,
    MARK_COMMA
};

/* What a file's numbers have shown so far. A zeroed one has seen none. */
struct number_style {
    bool decimal[2]; /* by mark: it was surely a decimal mark somewhere */
    struct doubt {
        size_t line;
        char text[16];
    } doubts[2]; /* by mark: the first number, such as 1,234, in which it may group thousands */
};

/* Reads all of `text`, and takes a lone mark for a decimal one. */
bool number_read(struct number_style *style, const char *text, size_t line, double *value);

/* After the last number: fails if the rest of the file suggests that such a mark grouped thousands.
 * The error starts with the path and the line. */
bool number_style_check(const struct number_style *style, const char *path, struct error *error);
