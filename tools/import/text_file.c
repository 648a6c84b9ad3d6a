#include "import/text_file.h"

#include "files/level/file.h"
#include "files/yaml/encoding.h"

#include <errno.h>
#include <strings.h>

enum {
    DOS_END_OF_FILE = 0x1a
};

static void refill(struct text_file *text)
{
    text->next = 0;
    text->filled = fread(text->buffer, 1, sizeof text->buffer, text->file);
    text->done_bytes += text->filled;
}

bool text_file_open(struct text_file *text, const char *path, struct error *error)
{
    *text = (struct text_file){.path = path, .size = file_size(path), .file = fopen(path, "rb")};
    if (!text->file)
        return error_set(error, "%s: %s", path, strerror(errno));
    refill(text);
    const unsigned char *start = text->buffer;
    if (text->filled < 2)
        return true;
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1]))
        text->encoding = ENCODING_UTF16_LITTLE;
    else if ((start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1]))
        text->encoding = ENCODING_UTF16_BIG;
    return true;
}

static int next_byte(struct text_file *text)
{
    if (text->next == text->filled)
        refill(text);
    return text->next < text->filled ? text->buffer[text->next++] : EOF;
}

static int next_utf16_unit(struct text_file *text)
{
    int first = next_byte(text), second = next_byte(text);
    if (first < 0 || second < 0)
        return EOF;
    return text->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* A byte, or a whole character of UTF-16. */
static int next_character(struct text_file *text)
{
    if (text->encoding == ENCODING_BYTES)
        return next_byte(text);
    int unit = next_utf16_unit(text);
    if (unit < 0xd800 || unit > 0xdbff)
        return unit;
    return 0x10000 + ((unit & 0x3ff) << 10 | (next_utf16_unit(text) & 0x3ff));
}

static void put_utf8(struct text_file *text, int character)
{
    static const int leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    array_push(&text->line, (char)(leads[more] | character >> 6 * more));
    while (more-- > 0)
        array_push(&text->line, (char)(0x80 | (character >> 6 * more & 0x3f)));
}

/* What word processors, web pages and joined files leave in place of plain characters. */
static void plain_punctuation(char *line)
{
    static const char *const swaps[][2] = {{"\xef\xbb\xbf", ""},
                                           {"\xe2\x80\x8b", ""},
                                           {"\xc2\xa0", " "},
                                           {"\xe2\x80\xaf", " "},
                                           {"\xe2\x88\x92", "-"}};
    char *out = line;
    for (const char *in = line; *in;) {
        size_t i = 0;
        while (i < COUNT_OF(swaps) && strncmp(in, swaps[i][0], strlen(swaps[i][0])) != 0)
            i++;
        if (i == COUNT_OF(swaps)) {
            *out++ = *in++;
            continue;
        }
        in += strlen(swaps[i][0]);
        if (swaps[i][1][0])
            *out++ = swaps[i][1][0];
    }
    *out = '\0';
}

static void tidy_line(struct text_file *text)
{
    byte_array utf8 = {0};
    encoding_normalise((const unsigned char *)text->line.items, text->line.count - 1, &utf8);
    text->line.count = 0;
    array_append(&text->line, utf8.items, utf8.count);
    array_push(&text->line, '\0');
    array_free(&utf8);
    plain_punctuation(text->line.items);
}

static bool fail(struct text_file *text, const char *cause, struct error *error)
{
    text->failed = true;
    return error_set(error, "%s:%zu: %s", text->path, text->number + 1, cause);
}

bool text_file_next(struct text_file *text, struct error *error)
{
    int character = next_character(text);
    if (text->after_return && character == '\n')
        character = next_character(text);
    bool ascii = true;
    text->line.count = 0;
    for (; character != EOF && character != '\n' && character != '\r';
         character = next_character(text)) {
        if (character == 0)
            return fail(text, "it has a zero byte, so it is damaged or is not text", error);
        if (text->line.count >= TEXT_LINE_BYTES_MAX)
            return fail(text, "the line is longer than the limit of 1 MiB", error);
        ascii &= character < 0x80;
        if (character >= 0x80 && text->encoding != ENCODING_BYTES)
            put_utf8(text, character);
        else if (character != DOS_END_OF_FILE)
            array_push(&text->line, (char)character);
    }
    if (character == EOF && ferror(text->file))
        return fail(text, strerror(errno), error);
    if (character == EOF && text->line.count == 0)
        return false;
    text->after_return = character == '\r';
    text->unended = character == EOF;
    text->number++;
    array_push(&text->line, '\0');
    if (!ascii)
        tidy_line(text);
    return true;
}

void text_file_close(struct text_file *text)
{
    fclose(text->file);
    array_free(&text->line);
}

char *text_trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        text[--length] = '\0';
    return text;
}

bool text_is(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}
