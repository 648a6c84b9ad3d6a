#include "files/yaml/encoding.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    DOS_END_OF_FILE = 0x1a
};

static void put(byte_array *text, uint32_t code)
{
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (code == BYTE_ORDER_MARK && text->count == 0)
        return;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    array_push(text, lead[more] | code >> 6 * more);
    while (more-- > 0)
        array_push(text, 0x80 | (code >> 6 * more & 0x3f));
}

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* A lone surrogate or byte is passed on in a form that libyaml refuses, with its place. */
static void from_utf16(const unsigned char *bytes, size_t size, bool big_endian, byte_array *text)
{
    for (size_t i = 0; i + 2 <= size; i += 2) {
        uint32_t code = utf16_unit(bytes + i, big_endian);
        uint32_t next = i + 4 <= size ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        put(text, code);
    }
    if (size % 2)
        array_push(text, 0xff);
}

static uint32_t from_windows_1252(unsigned char byte)
{
    /* Elsewhere it agrees with Unicode. */
    static const uint16_t from_0x80[32] = {
        0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0x8d,   0x17d,  0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

/* The length of the UTF-8 sequence that starts here, or 0. */
static size_t sequence_length(const unsigned char *bytes, size_t size)
{
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > size)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static void from_bytes(const unsigned char *bytes, size_t size, byte_array *text)
{
    size_t i = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (i < size) {
        size_t length = sequence_length(bytes + i, size - i);
        array_append(text, bytes + i, length);
        if (length == 0)
            put(text, from_windows_1252(bytes[i++]));
        i += length;
    }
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

void encoding_normalise(const unsigned char *bytes, size_t size, byte_array *text)
{
    array_reserve(text, size + 1);
    uint32_t first = size >= 2 ? utf16_unit(bytes, true) : UINT32_MAX;
    if (first == BYTE_ORDER_MARK || first < 0x80)
        from_utf16(bytes, size, true, text);
    else if (first == 0xfffe || (first & 0x80ff) == 0)
        from_utf16(bytes, size, false, text);
    else
        from_bytes(bytes, size, text);
    if (text->count > 0 && text->items[text->count - 1] == DOS_END_OF_FILE)
        text->count--;
    plain_spaces(text);
    blank_harmless_tabs(text);
}
