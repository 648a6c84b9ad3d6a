#include "scenario/printer.h"

#include "base/text.h"

#include <inttypes.h>

/* What starts the further rows of a line, so that they stand under its first. */
#define CONTINUATION "\n              "

void printer_note_item(struct printer *printer, const struct item *item)
{
    const struct field *id_field = field_find(item->fields, item->field_count, "id");
    const struct field *name = field_find(item->fields, item->field_count, "name");
    uint64_t id;
    if (strcmp(item->verb, "entity") != 0 || !id_field || !field_id(id_field, 0, &id) || id == 0 ||
        !name || name->kind != FIELD_TEXTS)
        return;
    uint32_t index = id_map_find(&printer->name_by_entity, id);
    if (index == NO_INDEX) {
        index = printer->names.count;
        array_push(&printer->names, NULL);
        id_map_put(&printer->name_by_entity, id, index);
    }
    memory_free(printer->names.items[index]);
    printer->names.items[index] = memory_copy_text(name->count > 0 ? name->texts[0] : "");
}

void printer_free(struct printer *printer)
{
    array_for(name, &printer->names)
        memory_free(*name);
    array_free(&printer->names);
    id_map_free(&printer->name_by_entity);
}

static bool has(const json_t *line, const char *key, const char *text)
{
    return strcmp(line_text(line, key), text) == 0;
}

static void put_text(const struct printer *printer, const char *text)
{
    char *printable = memory_copy_text(text);
    text_make_printable(printable);
    fputs(printable, printer->out);
    memory_free(printable);
}

static void put_entity(const struct printer *printer, const json_t *value)
{
    uint64_t id = line_read_id(value);
    uint32_t index = id ? id_map_find(&printer->name_by_entity, id) : NO_INDEX;
    if (index != NO_INDEX && printer->names.items[index][0]) {
        put_text(printer, printer->names.items[index]);
        fputc(' ', printer->out);
    }
    if (id)
        fprintf(printer->out, "#%" PRIu64, id);
    else
        fputs("something", printer->out);
}

static void put_value(const struct printer *printer, const json_t *value)
{
    if (json_is_array(value)) {
        fputc('[', printer->out);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i > 0 ? ", " : "", printer->out);
            put_value(printer, json_array_get(value, i));
        }
        fputc(']', printer->out);
    } else if (json_is_string(value)) {
        put_text(printer, json_string_value(value));
    } else if (json_is_integer(value)) {
        fprintf(printer->out, "%lld", (long long)json_integer_value(value));
    } else {
        fprintf(printer->out, "%.2f", json_number_value(value));
    }
}

/* Prints `form`, in which {key} stands for that value of the line. */
static void put(const struct printer *printer, const json_t *line, const char *form)
{
    while (*form) {
        if (*form != '{') {
            fputc(*form++, printer->out);
            continue;
        }
        char key[32];
        int length = (int)strcspn(++form, "}");
        snprintf(key, sizeof key, "%.*s", length, form);
        form += length + 1;
        if (strcmp(key, "observer") == 0 || strcmp(key, "target") == 0)
            put_entity(printer, json_object_get(line, key));
        else
            put_value(printer, json_object_get(line, key));
    }
}

static void put_sense(const struct printer *printer, const json_t *line)
{
    if (has(line, "phase", "inactive")) {
        put(printer, line, "{observer} no longer senses {target} by {sense}: {reason}");
        return;
    }
    put(printer, line,
        has(line, "sense", "sight")     ? "{observer} sees {target}"
        : has(line, "sense", "hearing") ? "{observer} hears {target}"
        : has(line, "sense", "touch")   ? "{observer} touches {target}"
        : has(line, "sense", "damage")  ? "{observer} is hurt by {target}"
        : has(line, "sense", "squad")   ? "{observer} is told of {target}"
                                        : "{observer} senses {target} by {sense}");
    put(printer, line, " at {position}, strength {strength}");
    if (json_object_get(line, "level_db"))
        put(printer, line, ", {level_db} dB");
    if (json_array_size(json_object_get(line, "tags")) > 0)
        put(printer, line, ", tags {tags}");
}

static void put_targets(const struct printer *printer, const json_t *line)
{
    const json_t *targets = json_object_get(line, "targets");
    if (json_array_size(targets) == 0)
        fputs(" (no targets)", printer->out);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        put(printer, target,
            CONTINUATION
            "{target}: {state}, confidence {confidence}, threat {threat}, at {position}");
        if (json_is_true(json_object_get(target, "seen")))
            fputs(", seen", printer->out);
    }
}

static void put_explanation(const struct printer *printer, const json_t *line)
{
    put(printer, line, "{observer} about {target}:");
    const char *name;
    json_t *sense, *senses = json_object_get(line, "senses");
    json_object_foreach(senses, name, sense)
        put(printer, sense, CONTINUATION "{text}");
    put(printer, line, CONTINUATION "{text}");
}

static void put_timeline(const struct printer *printer, const json_t *line)
{
    static const struct {
        const char *event, *form;
    } forms[] = {
        {"state", "{observer} has {target} {state}, confidence {confidence}, at {position}"},
        {"threat", "{observer} rates the threat of {target} {level}"},
        {"awareness", "{observer} is now {level}"},
        {"sensor", "{observer} sets {key} to {value}"},
        {"summary", "client {client} learns that {observer} is {awareness}"},
        {"light", "client {client} stands in light {value}"},
        {"visible", "asked: {observer} sees {target} with strength {value}"},
        {"in_range", "asked: {observer} has {target} in range: {value}"},
        {"all_in_range", "asked: {observer} has in range {value}"},
        {"beliefs", "asked: {observer} believes"},
        {"lines_of_sight", "asked: the lines of sight pass {shares}"},
        {"poll", "asked: {key} is {value}"},
        {"clue", "{observer} learns of the clue {target} at {position}"},
        {"alert", "{observer} has an alert level of {value}"},
        {"searched", "{observer} has nowhere left to look for {target}"},
        {"search_points", "asked: {observer} would look for {target} at {points}"},
        {"light_at", "asked: the light is {value}"},
    };
    fprintf(printer->out, "%8.3f s  ", json_number_value(json_object_get(line, "t")));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (has(line, "event", forms[i].event))
            put(printer, line, forms[i].form);
    if (has(line, "event", "sense"))
        put_sense(printer, line);
    else if (has(line, "event", "explain"))
        put_explanation(printer, line);
    else if (json_object_get(line, "targets"))
        put_targets(printer, line);
}

void printer_print(struct printer *printer, const json_t *line)
{
    if (!line || (!printer->threat && has(line, "event", "threat")))
        return;
    if (printer->json)
        json_dumpf(line, printer->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    else
        put_timeline(printer, line);
    fputc('\n', printer->out);
}
