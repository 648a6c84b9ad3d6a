#include "base/json_writer.h"

#include "base/format.h"

#include <inttypes.h>

#define EXACT_IN_DOUBLE (UINT64_C(1) << 53)

const char *json_id_text(uint64_t id, char text[JSON_ID_BYTES])
{
    format_text(text, JSON_ID_BYTES, id > EXACT_IN_DOUBLE ? "\"%" PRIu64 "\"" : "%" PRIu64, id);
    return text;
}

static void append(byte_array *json, const char *text)
{
    array_append(json, text, strlen(text));
}

static void append_string(byte_array *json, const char *text)
{
    array_push(json, '"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ') {
            char escape[sizeof "\\u0000"];
            format_text(escape, sizeof escape, "\\u%04x", *byte);
            append(json, escape);
            continue;
        }
        if (*byte == '"' || *byte == '\\')
            array_push(json, '\\');
        array_push(json, *byte);
    }
    array_push(json, '"');
}

static void begin_value(byte_array *json, const char *key)
{
    unsigned char last = json->count > 0 ? json->items[json->count - 1] : '[';
    if (last != '[' && last != '{')
        array_push(json, ',');
    if (key) {
        append_string(json, key);
        array_push(json, ':');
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
    append_string(json, text);
}

static void write_plain(byte_array *json, const char *key, const char *value)
{
    begin_value(json, key);
    append(json, value);
}

static void write_significant(byte_array *json, const char *key, double value)
{
    char text[sizeof "-1.23456789012e-308"] = "null";
    if (fabs(value) <= (double)EXACT_IN_DOUBLE && value == floor(value))
        format_text(text, sizeof text, "%" PRId64, (int64_t)value);
    else if (isfinite(value))
        format_text(text, sizeof text, "%.12g", value);
    write_plain(json, key, text);
}

void write_facts(byte_array *json, const char *key, const struct fact *facts)
{
    bool is_map = facts->kind == FACT_MAP;
    char id[JSON_ID_BYTES];
    switch (facts->kind) {
    case FACT_MAP:
    case FACT_LIST:
        write_open(json, key, is_map ? '{' : '[');
        for (const struct fact *child = facts->first; child; child = child->next)
            write_facts(json, is_map ? child->key : NULL, child);
        write_close(json, is_map ? '}' : ']');
        break;
    case FACT_BOOL:
        write_bool(json, key, facts->number != 0);
        break;
    case FACT_NUMBER:
        write_significant(json, key, facts->number);
        break;
    case FACT_ID:
        write_plain(json, key, json_id_text(facts->id, id));
        break;
    case FACT_TEXT:
        write_text(json, key, facts->text);
        break;
    case FACT_VECTOR:
        write_open(json, key, '[');
        write_significant(json, NULL, facts->vector.x);
        write_significant(json, NULL, facts->vector.y);
        write_significant(json, NULL, facts->vector.z);
        write_close(json, ']');
        break;
    }
}
