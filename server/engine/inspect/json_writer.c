#include "engine/inspect/json_writer.h"

#include <stdio.h>

static void append(byte_array *json, const char *text)
{
    array_append(json, text, strlen(text));
}

static void begin_value(byte_array *json, const char *key)
{
    unsigned char last = json->count > 0 ? json->items[json->count - 1] : '[';
    if (last != '[' && last != '{')
        array_push(json, ',');
    if (key) {
        array_push(json, '"');
        append(json, key);
        append(json, "\":");
    }
}

/* value / 10^decimals, with no zeros at the end of its fraction. */
static void append_decimal(byte_array *json, uint64_t value, int decimals)
{
    for (; decimals > 0 && value % 10 == 0; decimals--)
        value /= 10;
    char digits[24], *end = digits + sizeof digits, *first = end;
    for (int place = 0; value > 0 || place <= decimals; place++, value /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + value % 10);
    }
    array_append(json, first, (size_t)(end - first));
}

void write_open(byte_array *json, const char *key, char bracket)
{
    begin_value(json, key);
    array_push(json, bracket);
}

void write_close(byte_array *json, char bracket)
{
    array_push(json, bracket);
}

void write_bool(byte_array *json, const char *key, bool value)
{
    begin_value(json, key);
    append(json, value ? "true" : "false");
}

void write_number(byte_array *json, const char *key, double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    double scaled = round(fabs(value) * scales[decimals]);
    begin_value(json, key);
    if (!(scaled < 1e19)) {
        append(json, "null");
        return;
    }
    if (value < 0 && scaled > 0)
        array_push(json, '-');
    append_decimal(json, (uint64_t)scaled, decimals);
}

void write_vector(byte_array *json, const char *key, struct vec3 value)
{
    write_open(json, key, '[');
    write_number(json, NULL, value.x, 3);
    write_number(json, NULL, value.y, 3);
    write_number(json, NULL, value.z, 3);
    write_close(json, ']');
}

void write_id(byte_array *json, const char *key, uint64_t id)
{
    begin_value(json, key);
    array_push(json, '"');
    append_decimal(json, id, 0);
    array_push(json, '"');
}

void write_text(byte_array *json, const char *key, const char *text)
{
    begin_value(json, key);
    array_push(json, '"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte >= ' ' && *byte != '"' && *byte != '\\') {
            array_push(json, *byte);
            continue;
        }
        char escape[sizeof "\\u0000"];
        snprintf(escape, sizeof escape, "\\u%04x", *byte);
        append(json, escape);
    }
    array_push(json, '"');
}
