#include "import/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    NUMBER_BYTES_MAX = 400 /* "%f" of the largest double fits */
};

/* Whether one to three digits, then a mark and just three more, start here. */
static bool starts_grouped(const char *text)
{
    size_t lead = strspn(text, DIGITS);
    return lead >= 1 && lead <= 3 && text[0] != '0' && text[lead] && strchr(".,' ", text[lead]) &&
           strspn(text + lead + 1, DIGITS) == 3;
}

/* The mark that surely groups thousands in an unsigned number, or 0. */
static char grouping_mark(const char *text)
{
    if (!starts_grouped(text))
        return 0;
    const char *mark = text + strspn(text, DIGITS);
    bool is_followed = mark[4] == '.' || mark[4] == ',';
    return *mark == ' ' || *mark == '\'' || is_followed ? *mark : '\0';
}

/* Copies the whole part without its grouping, and gives what follows it. */
static const char *copy_whole_part(const char *text, char grouping, char **out)
{
    for (;;) {
        size_t digits = strspn(text, DIGITS);
        memcpy(*out, text, digits);
        *out += digits;
        text += digits;
        if (!grouping || *text != grouping || strspn(text + 1, DIGITS) != 3)
            return text;
        text++;
    }
}

static void note_mark(struct number_style *style, enum decimal_mark mark, bool doubtful,
                      const char *text, size_t line)
{
    struct doubt *doubt = &style->doubts[mark];
    if (!doubtful) {
        style->decimal[mark] = true;
    } else if (doubt->line == 0) {
        doubt->line = line;
        snprintf(doubt->text, sizeof doubt->text, "%s", text);
    }
}

bool number_read(struct number_style *style, const char *text, size_t line, double *value)
{
    char plain[NUMBER_BYTES_MAX + 1], *out = plain, *end;
    if (strlen(text) > NUMBER_BYTES_MAX)
        return false;
    const char *digits = text;
    if (*digits == '-' || *digits == '+')
        *out++ = *digits++;
    char grouping = grouping_mark(digits);
    const char *rest = copy_whole_part(digits, grouping, &out);
    bool has_mark = *rest == '.' || *rest == ',';
    if ((has_mark && *rest == grouping) || rest[has_mark + strspn(rest + has_mark, DIGITS "eE+-")])
        return false;
    memcpy(out, rest, strlen(rest) + 1);
    if (has_mark)
        *out = '.';
    *value = strtod(plain, &end);
    if (end == plain || *end || !isfinite(*value))
        return false;
    if (has_mark)
        note_mark(style, *rest == ',' ? MARK_COMMA : MARK_POINT,
                  !grouping && starts_grouped(digits) && rest[4] == '\0', text, line);
    return true;
}

bool number_style_check(const struct number_style *style, const char *path, struct error *error)
{
    for (int mark = MARK_POINT; mark <= MARK_COMMA; mark++) {
        const struct doubt *doubt = &style->doubts[mark];
        if (doubt->line > 0 && !style->decimal[mark] &&
            (style->decimal[!mark] || style->doubts[!mark].line > 0))
            return error_set(error,
                             "%s:%zu: \"%s\" is ambiguous, since other numbers have a decimal %s; "
                             "save the file without thousands separators",
                             path, doubt->line, doubt->text,
                             mark == MARK_POINT ? "comma" : "point");
    }
    return true;
}
