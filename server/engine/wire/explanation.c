#include "engine/wire/explanation.h"

#include "base/json_writer.h"
#include "base/text.h"

char *facts_to_json_text(const struct fact *facts, struct arena *arena)
{
    byte_array json = {0};
    write_facts(&json, NULL, facts);
    array_push(&json, '\0');
    char *text = arena_text(arena, (char *)json.items);
    array_free(&json);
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
