#include "engine/wire/explanation.h"

#include "base/array.h"
#include "base/text.h"

#include <inttypes.h>

#define EXACT_IN_DOUBLE (UINT64_C(1) << 53)

static json_t *number_to_json(double number)
{
    if (!isfinite(number))
        return json_null();
    bool whole = fabs(number) <= (double)EXACT_IN_DOUBLE && number == floor(number);
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *text_to_json(const char *text)
{
    char *printable = memory_copy_text(text);
    text_make_printable(printable);
    json_t *json = json_string(printable);
    memory_free(printable);
    return json;
}

static json_t *children_to_json(const struct fact *parent)
{
    json_t *json = parent->kind == FACT_MAP ? json_object() : json_array();
    for (const struct fact *child = parent->first; child; child = child->next) {
        if (parent->kind == FACT_MAP)
            json_object_set_new(json, child->key, facts_to_json(child));
        else
            json_array_append_new(json, facts_to_json(child));
    }
    return json;
}

json_t *facts_to_json(const struct fact *facts)
{
    switch (facts->kind) {
    case FACT_MAP:
    case FACT_LIST:
        return children_to_json(facts);
    case FACT_BOOL:
        return json_boolean(facts->number != 0);
    case FACT_NUMBER:
        return number_to_json(facts->number);
    case FACT_ID:
        return facts->id <= EXACT_IN_DOUBLE ? json_integer((json_int_t)facts->id)
                                            : json_sprintf("%" PRIu64, facts->id);
    case FACT_TEXT:
        return text_to_json(facts->text);
    case FACT_VECTOR:
        return json_pack("[ooo]", number_to_json(facts->vector.x), number_to_json(facts->vector.y),
                         number_to_json(facts->vector.z));
    }
    return json_null();
}

char *facts_to_json_text(const struct fact *facts, struct arena *arena)
{
    json_t *json = facts_to_json(facts);
    char *dumped = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    char *text = arena_text(arena, dumped ? dumped : "null");
    free(dumped);
    json_decref(json);
    return text;
}

static void add_lines(const struct fact *facts, byte_array *lines)
{
    for (const struct fact *child = facts->first; child; child = child->next)
        add_lines(child, lines);
    const struct fact *line = facts->kind == FACT_MAP ? facts_find(facts, "text") : NULL;
    if (!line || line->kind != FACT_TEXT)
        return;
    if (lines->count > 0)
        lines->items[lines->count - 1] = '\n';
    size_t start = lines->count;
    array_append(lines, line->text, strlen(line->text) + 1);
    text_make_printable((char *)lines->items + start);
}

char *facts_to_text(const struct fact *facts, struct arena *arena)
{
    byte_array lines = {0};
    add_lines(facts, &lines);
    char *text = arena_text(arena, lines.count > 0 ? (char *)lines.items : "");
    array_free(&lines);
    return text;
}
