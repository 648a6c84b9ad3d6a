#include "import/text_file.h"

#include "files/level/file.h"
#include "files/text/decode.h"

#include <errno.h>
#include <strings.h>

enum {
    DOS_END_OF_FILE = 0x1a
};

/* Decodes the next block. Bytes of a character that the block cuts in two wait for the next. */
static void refill(struct text_file *text)
{
    size_t wanted = sizeof text->raw - text->raw_count;
    size_t got = fread(text->raw + text->raw_count, 1, wanted, text->file);
    size_t size = text->raw_count + got;
    if (!text->encoding)
        text->encoding = text_encoding(text->raw, size);
    text->done_bytes += got;
    text->next = text->decoded.count = 0;
    size_t used = text_decode(text->encoding, text->raw, size, got < wanted, &text->decoded);
    text->raw_count = size - used;
    memmove(text->raw, text->raw + used, text->raw_count);
}

bool text_file_open(struct text_file *text, const char *path, struct error *error)
{
    *text = (struct text_file){.path = path, .size = file_size(path), .file = fopen(path, "rb")};
    return text->file || error_set(error, "%s: %s", path, strerror(errno));
}

static int next_byte(struct text_file *text)
{
    if (text->next == text->decoded.count)
        refill(text);
    return text->next < text->decoded.count ? text->decoded.items[text->next++] : EOF;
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

static bool fail(struct text_file *text, const char *cause, struct error *error)
{
    text->failed = true;
    return error_set(error, "%s:%zu: %s", text->path, text->number + 1, cause);
}

bool text_file_next(struct text_file *text, struct error *error)
{
    int byte = next_byte(text);
    if (text->after_return && byte == '\n')
        byte = next_byte(text);
    bool ascii = true;
    text->line.count = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(text)) {
        if (byte == 0)
            return fail(text, "it has a zero byte, so it is damaged or is not text", error);
        if (text->line.count >= TEXT_LINE_BYTES_MAX)
            return fail(text, "the line is longer than the limit of 1 MiB", error);
        ascii &= byte < 0x80;
        if (byte != DOS_END_OF_FILE)
            array_push(&text->line, (char)byte);
    }
    if (byte == EOF && ferror(text->file))
        return fail(text, strerror(errno), error);
    if (byte == EOF && text->line.count == 0)
        return false;
    text->after_return = byte == '\r';
    text->unended = byte == EOF;
    text->number++;
    array_push(&text->line, '\0');
    if (!ascii)
        plain_punctuation(text->line.items);
    return true;
}

void text_file_close(struct text_file *text)
{
    fclose(text->file);
    array_free(&text->line);
    array_free(&text->decoded);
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
