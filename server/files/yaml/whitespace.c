#include "files/yaml/whitespace.h"

#include <stdbool.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    DOS_END_OF_FILE = 0x1a
};

static void drop_file_marks(byte_array *text)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (text->count >= mark && memcmp(text->items, BYTE_ORDER_MARK, mark) == 0) {
        text->count -= mark;
        memmove(text->items, text->items + mark, text->count);
    }
    if (text->count > 0 && text->items[text->count - 1] == DOS_END_OF_FILE)
        text->count--;
}

/* libyaml refuses a tab even on a blank line or before a comment, where it can mean nothing. */
static void blank_harmless_tabs(byte_array *text)
{
    unsigned char *at = text->items, *end = at + text->count;
    while (at < end) {
        unsigned char *line = at;
        while (at < end && (*at == ' ' || *at == '\t'))
            at++;
        if (at == end || *at == '#' || *at == '\r' || *at == '\n')
            memset(line, ' ', (size_t)(at - line));
        while (at < end && *at != '\r' && *at != '\n')
            at++;
        at += at < end;
    }
}

/* Text pasted from a web page or a chat has no-break spaces where YAML needs plain ones. One after
 * a letter may be part of a name, and stays. */
static void plain_spaces(byte_array *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->count; i++) {
        bool no_break = i + 1 < text->count && memcmp(text->items + i, "\xc2\xa0", 2) == 0;
        bool separates = no_break && (kept == 0 || strchr(" \r\n:,-[{", text->items[kept - 1]));
        text->items[kept++] = separates ? ' ' : text->items[i];
        i += separates;
    }
    text->count = kept;
}

void whitespace_tidy(byte_array *text)
{
    drop_file_marks(text);
    plain_spaces(text);
    blank_harmless_tabs(text);
}
