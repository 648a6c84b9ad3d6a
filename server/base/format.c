/* The C library formats one conversion at a time, so that the decimal separator can be put right in
 * each number without touching the text round it. */
#include "base/format.h"

#include "base/assert.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    CONVERSION_BYTES = 48,
    NUMBER_BYTES = 400 /* the largest double has 309 digits */
};

struct formatter {
    char *text;
    size_t size, length;
    va_list arguments;
};

static size_t room(const struct formatter *out)
{
    return out->length < out->size ? out->size - out->length : 0;
}

/* Not checked as printf is, since the callers' own formats are. */
static void print(struct formatter *out, const char *conversion, ...)
{
    va_list value;
    va_start(value, conversion);
    int length =
        vsnprintf(room(out) ? out->text + out->length : NULL, room(out), conversion, value);
    va_end(value);
    out->length += length > 0 ? (size_t)length : 0;
}

static void print_double(struct formatter *out, const char *conversion, double value)
{
    char number[NUMBER_BYTES];
    print(&(struct formatter){number, sizeof number}, conversion, value);
    /* A separator may have several bytes. It is whatever lies between two runs of digits. */
    size_t whole = strspn(number, "+- " DIGITS);
    if (!isfinite(value) || !number[whole] || number[whole] == 'e' || number[whole] == 'E')
        print(out, "%s", number);
    else
        print(out, "%.*s.%s", (int)whole, number, number + whole + strcspn(number + whole, DIGITS));
}

/* A signed value and an unsigned one of the same width are passed alike. */
static void print_integer(struct formatter *out, const char *conversion)
{
    /* NOLINTBEGIN(bugprone-branch-clone): the types differ. */
    if (strstr(conversion, "ll") || strstr(conversion, "I64") || strchr(conversion, 'j'))
        print(out, conversion, va_arg(out->arguments, long long));
    else if (strchr(conversion, 'l'))
        print(out, conversion, va_arg(out->arguments, long));
    else if (strpbrk(conversion, "zt"))
        print(out, conversion, va_arg(out->arguments, size_t));
    else
        print(out, conversion, va_arg(out->arguments, int));
    /* NOLINTEND(bugprone-branch-clone) */
}

/* Copies the conversion at `format`, with each * replaced by its argument. Gives its length. */
static size_t read_conversion(struct formatter *out, const char *format,
                              char conversion[CONVERSION_BYTES])
{
    size_t length = 2 + strspn(format + 1, "+- #.*hljztI" DIGITS);
    struct formatter copy = {conversion, CONVERSION_BYTES};
    for (size_t i = 0; i < length; i++) {
        int given = format[i] == '*' ? va_arg(out->arguments, int) : 0;
        if (given < 0 && format[i - 1] == '.')
            conversion[--copy.length] = '\0'; /* a negative precision means none */
        else if (format[i] == '*')
            print(&copy, "%d", given);
        else
            print(&copy, "%c", format[i]);
    }
    ASSERT(copy.length < CONVERSION_BYTES);
    return length;
}

static size_t print_conversion(struct formatter *out, const char *format)
{
    char conversion[CONVERSION_BYTES];
    size_t length = read_conversion(out, format, conversion);
    char kind = format[length - 1];
    if (kind == '%')
        print(out, "%%");
    else if (strchr("eEfFgG", kind))
        print_double(out, conversion, va_arg(out->arguments, double));
    else if (kind == 's' || kind == 'p')
        print(out, conversion, va_arg(out->arguments, const char *));
    else
        print_integer(out, conversion);
    return length;
}

size_t format_text_list(char *text, size_t size, const char *format, va_list arguments)
{
    struct formatter out = {.size = size};
    out.text = text;
    va_copy(out.arguments, arguments);
    do {
        size_t plain = strcspn(format, "%");
        print(&out, "%.*s", (int)plain, format);
        format += plain;
        if (*format)
            format += print_conversion(&out, format);
    } while (*format);
    va_end(out.arguments);
    return out.length;
}

size_t format_text(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_text_list(text, size, format, arguments);
    va_end(arguments);
    return length;
}

void format_append(byte_array *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_text_list(NULL, 0, format, arguments);
    va_end(arguments);
    array_reserve(text, text->count + length + 1);
    va_start(arguments, format);
    format_text_list((char *)text->items + text->count, length + 1, format, arguments);
    va_end(arguments);
    text->count += length;
}
