#include "base/json_reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The reader works on a copy that ends in a zero. A string is decoded where it lies, since no
 * escape is shorter than what it stands for. */
struct json_reader {
    char *at;
    const char **texts; /* room for the strings that are still to come */
};

static char peek(struct json_reader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
    return *reader->at;
}

static bool take(struct json_reader *reader, char mark)
{
    bool found = peek(reader) == mark;
    reader->at += found;
    return found;
}

/* The value of the "uXXXX" that follows a backslash, or 0. */
static uint32_t read_code_unit(struct json_reader *reader)
{
    char digits[5] = {0};
    if (*reader->at != 'u' || strspn(reader->at + 1, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, reader->at + 1, 4);
    reader->at += 5;
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* The character that the text after a backslash stands for, or 0. */
static uint32_t read_escape(struct json_reader *reader)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = *reader->at ? strchr(letters, *reader->at) : NULL;
    if (letter) {
        reader->at++;
        return (uint32_t)meanings[letter - letters];
    }
    uint32_t high = read_code_unit(reader);
    if (high < 0xd800 || high > 0xdfff)
        return high;
    if (high > 0xdbff || *reader->at != '\\')
        return 0;
    reader->at++;
    uint32_t low = read_code_unit(reader);
    return low >= 0xdc00 && low <= 0xdfff ? 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00) : 0;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[following] | code >> 6 * following);
    while (following-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

static const char *read_string(struct json_reader *reader)
{
    if (!take(reader, '"'))
        return NULL;
    char *text = reader->at, *out = text;
    for (char byte; (byte = *reader->at++) != '"';) {
        uint32_t escaped = byte == '\\' ? read_escape(reader) : 0;
        if (escaped)
            out = put_utf8(out, escaped);
        else if (byte == '\\' || (unsigned char)byte < ' ')
            return NULL;
        else
            *out++ = byte;
    }
    *out = '\0';
    return text;
}

static bool read_texts(struct json_reader *reader, struct field *field)
{
    field->kind = FIELD_TEXTS;
    field->texts = reader->texts;
    bool is_list = take(reader, '[');
    if (is_list && take(reader, ']'))
        return true;
    do {
        const char *text = read_string(reader);
        if (!text)
            return false;
        *reader->texts++ = text;
        field->count++;
    } while (is_list && take(reader, ','));
    return !is_list || take(reader, ']');
}

static bool read_member(struct json_reader *reader, struct arena *arena, struct field *field)
{
    *field = (struct field){.name = read_string(reader)};
    if (!field->name || !take(reader, ':'))
        return false;
    if (peek(reader) < '0' || peek(reader) > '9')
        return read_texts(reader, field);
    errno = 0;
    uint64_t number = strtoull(reader->at, &reader->at, 10);
    bool fits = errno == 0;
    field->kind = FIELD_IDS;
    field->count = 1;
    field->ids = arena_copy(arena, &number, 1, sizeof number);
    return fits;
}

bool json_read_fields(const void *bytes, size_t size, struct arena *arena,
                      struct json_fields *object)
{
    char *copy = arena_alloc(arena, size + 1, 1);
    if (size > 0)
        memcpy(copy, bytes, size);
    struct json_reader reader = {copy, arena_alloc(arena, size / 2 + 1, sizeof(char *))};
    object->count = 0;
    if (!take(&reader, '{'))
        return false;
    for (; !take(&reader, '}'); object->count++)
        if (object->count == JSON_FIELDS_MAX || (object->count > 0 && !take(&reader, ',')) ||
            !read_member(&reader, arena, &object->fields[object->count]))
            return false;
    return !peek(&reader) && reader.at == copy + size;
}
