#include "import/assimp_input.h"

#include "files/level/file.h"
#include "files/text/decode.h"
#include "import/text_file.h"

#include <ctype.h>
#include <strings.h>

/* Assimp takes the size of a file in memory as 32 bits. */
#define INPUT_BYTES_MAX ((size_t)UINT32_MAX)

enum {
    STL_COUNT_AT = 80,
    STL_HEADER_BYTES = 84,
    STL_TRIANGLE_BYTES = 50
};

static uint32_t little_u32(const unsigned char *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool has_at(const byte_array *bytes, size_t at, const char *text, size_t length)
{
    return at + length <= bytes->count && memcmp(bytes->items + at, text, length) == 0;
}

#define HAS_AT(bytes, at, literal) has_at(bytes, at, literal, sizeof(literal) - 1)

/* The place after the next `literal`, or the end. */
static size_t after(const byte_array *bytes, size_t at, const char *literal)
{
    size_t length = strlen(literal);
    while (at < bytes->count && !has_at(bytes, at, literal, length))
        at++;
    return at < bytes->count ? at + length : at;
}

/* --- Collada --- */

/* Copies a tag, less the spaces before a number in quotes, and gives the place after it. */
static size_t copy_tag(const byte_array *text, size_t at, byte_array *out)
{
    unsigned char quote = 0;
    while (at < text->count) {
        unsigned char next = text->items[at++];
        array_push(out, next);
        if (!quote && next == '>')
            break;
        if (next != '"' && next != '\'')
            continue;
        quote = !quote ? next : next == quote ? 0 : quote;
        size_t start = at;
        while (quote == next && start < text->count && isspace(text->items[start]))
            start++;
        if (start < text->count && isdigit(text->items[start]))
            at = start;
    }
    return at;
}

/* XML allows white space before a number, but Assimp 5.2 does not. The declaration goes too, since
 * it may name an encoding that the text no longer has. */
static void unpad_xml(const byte_array *text, byte_array *out)
{
    bool follows_tag = true;
    for (size_t at = HAS_AT(text, 0, "\xef\xbb\xbf") ? 3 : 0; at < text->count;) {
        unsigned char next = text->items[at];
        if (next != '<') {
            follows_tag = follows_tag && isspace(next);
            if (!follows_tag)
                array_push(out, next);
            at++;
        } else if (HAS_AT(text, at, "<?") || HAS_AT(text, at, "<!--")) {
            at = after(text, at, text->items[at + 1] == '?' ? "?>" : "-->");
        } else if (HAS_AT(text, at, "<![CDATA[")) {
            size_t end = after(text, at, "]]>");
            array_append(out, text->items + at, end - at);
            at = end;
        } else {
            at = copy_tag(text, at, out);
            follows_tag = true;
        }
    }
}

static bool prepare_collada(const char *path, byte_array *bytes, struct error *error)
{
    byte_array file = {0}, text = {0};
    bool good = file_read(path, INPUT_BYTES_MAX, &file, error);
    if (good)
        text_decode(text_encoding(file.items, file.count), file.items, file.count, true, &text);
    array_free(&file);
    unpad_xml(&text, bytes);
    array_free(&text);
    return good;
}

/* --- FBX --- */

/* In a binary file, the type is followed by a label, flags, and a value that must be a float. */
static bool is_binary_number(const byte_array *bytes, size_t at)
{
    for (int text = 0; text < 2; text++) {
        if (!HAS_AT(bytes, at, "S") || at + 5 > bytes->count)
            return false;
        at += 5 + (size_t)little_u32(bytes->items + at + 1);
    }
    return HAS_AT(bytes, at, "D") || HAS_AT(bytes, at, "F");
}

/* A node's Visibility property has a type of the same name, which Assimp does not know and drops.
 * Under the type "double", padded to the same length, it comes through as the node's metadata. */
static void retype_visibility(byte_array *bytes)
{
    static const char binary[] = "S\x0a\0\0\0VisibilityS\x0a\0\0\0Visibility";
    static const char quoted[] = "\"Visibility\"";
    for (size_t at = 0; at < bytes->count; at++) {
        size_t end = at + sizeof binary - 1;
        if (HAS_AT(bytes, at, binary) && is_binary_number(bytes, end))
            memcpy(bytes->items + end - strlen("Visibility"), "double\0\0\0", strlen("Visibility"));
        if (!HAS_AT(bytes, at, quoted))
            continue;
        end = at + strlen(quoted);
        while (end < bytes->count && (bytes->items[end] == ',' || isspace(bytes->items[end])))
            end++;
        if (HAS_AT(bytes, end, quoted))
            memcpy(bytes->items + end, "\"double\"    ", sizeof quoted - 1);
    }
}

/* --- STL, PLY and OFF --- */

static bool is_binary_stl(const struct text_file *text)
{
    unsigned char header[STL_HEADER_BYTES];
    bool has_header = fread(header, 1, sizeof header, text->file) == sizeof header;
    rewind(text->file);
    return has_header && text->size == STL_HEADER_BYTES + (uint64_t)STL_TRIANGLE_BYTES *
                                                              little_u32(header + STL_COUNT_AT);
}

/* Assimp takes whatever there is of a text STL file, and only in lower case and without a
 * byte-order mark. A binary one states its size. */
static bool prepare_stl(struct text_file *text, byte_array *bytes, struct error *error)
{
    if (is_binary_stl(text))
        return true;
    bool ended = false;
    while (text_file_next(text, error)) {
        char *line = text_trim(text->line.items);
        size_t keywords = strncasecmp(line, "solid", 5) == 0 ? 5 : strlen(line);
        for (size_t i = 0; i < keywords; i++)
            line[i] = (char)tolower((unsigned char)line[i]);
        if (line[0])
            ended = strncmp(line, "endsolid", 8) == 0;
        array_append(bytes, line, strlen(line));
        array_push(bytes, '\n');
    }
    if (text->failed)
        return error_set(error,
                         "%s: it is cut short or damaged: it is not text, and its size is "
                         "not that of the triangles that it counts",
                         text->path);
    return ended || error_set(error, "%s: it is cut short: it has no \"endsolid\"", text->path);
}

/* Assimp allocates for the counts in a PLY or OFF header before it reads what they count. */
static bool check_header_counts(struct text_file *text, bool is_ply, struct error *error)
{
    for (bool in_header = true; in_header && text_file_next(text, error);) {
        char *line = text_trim(text->line.items), *rest;
        if (is_ply ? strncasecmp(line, "element", 7) != 0 : line[0] == '#') {
            in_header = !text_is(line, "end_header");
            continue;
        }
        for (char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
            unsigned long long count = strtoull(word, NULL, 10);
            if (count > text->size)
                return error_set(error, "%s:%zu: the count %llu is larger than the file",
                                 text->path, text->number, count);
            in_header &= is_ply || count == 0;
        }
    }
    return true;
}

bool assimp_input_prepare(const char *path, byte_array *bytes, struct error *error)
{
    const char *extension = path_extension(path);
    if (text_is(extension, ".dae"))
        return prepare_collada(path, bytes, error);
    if (text_is(extension, ".fbx")) {
        bool good = file_read(path, INPUT_BYTES_MAX, bytes, error);
        retype_visibility(bytes);
        return good;
    }
    struct text_file text;
    if (!text_file_open(&text, path, error))
        return false;
    bool good = true;
    if (text_is(extension, ".stl"))
        good = prepare_stl(&text, bytes, error);
    else if (text_is(extension, ".ply") || text_is(extension, ".off"))
        good = check_header_counts(&text, text_is(extension, ".ply"), error);
    text_file_close(&text);
    return good && (bytes->count <= INPUT_BYTES_MAX ||
                    error_set(error, "%s: it is larger than the limit of 4 GiB", path));
}
