#include "unit/sim/stage.h"

#include "sim/senses/sense.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LINE_BYTES = 2048,
    WORDS_MAX = 64
};

struct sim_stage stage_open(struct sim_options options)
{
    return (struct sim_stage){sim_create(&options), options};
}

void stage_close(struct sim_stage *stage)
{
    sim_destroy(stage->sim);
    arena_free(&stage->arena);
    array_free(&stage->items);
}

static struct field parse_field(struct arena *arena, char *word)
{
    char *values = strchr(word, '='), *rest;
    cr_assert(values, "no value in %s", word);
    *values++ = '\0';
    double *numbers = arena_alloc(arena, WORDS_MAX, sizeof *numbers);
    const char **texts = arena_alloc(arena, WORDS_MAX, sizeof *texts);
    struct field field = {word, FIELD_NUMBERS, .numbers = numbers, .texts = texts};
    bool vectors = values[0] == '@';
    for (char *value = strtok_r(values + vectors, ",", &rest); value;
         value = strtok_r(NULL, ",", &rest)) {
        char *end;
        texts[field.count] = value;
        numbers[field.count++] = strtod(value, &end);
        if (*end)
            field.kind = FIELD_TEXTS;
    }
    if (vectors) {
        field.kind = FIELD_VECTORS;
        field.count /= 3;
    }
    return field;
}

struct item parse_item(struct arena *arena, const char *line)
{
    char *rest;
    struct field *fields = arena_alloc(arena, WORDS_MAX, sizeof *fields);
    struct item item = {strtok_r(arena_text(arena, line), " ", &rest), fields};
    for (char *word; (word = strtok_r(NULL, " ", &rest));)
        fields[item.field_count++] = parse_field(arena, word);
    return item;
}

void give(struct sim_stage *stage, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    array_push(&stage->items, parse_item(&stage->arena, line));
}

void try_step(struct sim_stage *stage, double time_s)
{
    struct frame frame = {llround(time_s * 1e6), stage->items.items, stage->items.count};
    stage->result = sim_step(stage->sim, &frame);
    /* Freed first, so that a sanitizer sees any event that points into the frame. */
    arena_free(&stage->arena);
    stage->items.count = 0;
    stage->hash = events_hash(stage->hash, stage->result.events, stage->result.event_count);
}

void step(struct sim_stage *stage, double time_s)
{
    try_step(stage, time_s);
    const struct event *refusal = first_event(stage, EVENT_REFUSED);
    if (refusal)
        cr_assert_fail("refused: %s", refusal->text);
}

struct sim_answer ask(struct sim_stage *stage, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    struct item query = parse_item(&stage->arena, line);
    struct sim_answer answer;
    struct error error;
    if (!sim_query(stage->sim, &query, &answer, &error))
        cr_assert_fail("%s", error.message);
    return answer;
}

size_t count_events(const struct sim_stage *stage, enum event_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < stage->result.event_count; i++)
        count += stage->result.events[i].kind == kind;
    return count;
}

const struct event *first_event(const struct sim_stage *stage, enum event_kind kind)
{
    for (size_t i = 0; i < stage->result.event_count; i++)
        if (stage->result.events[i].kind == kind)
            return &stage->result.events[i];
    return NULL;
}

const struct fact *fact_at(const struct fact *root, const char *path)
{
    char keys[LINE_BYTES], *rest;
    snprintf(keys, sizeof keys, "%s", path);
    for (char *key = strtok_r(keys, "/", &rest); key; key = strtok_r(NULL, "/", &rest))
        root = facts_find(root, key);
    return root;
}

void stage_restore(struct sim_stage *stage)
{
    byte_array bytes = {0};
    struct error error;
    sim_save(stage->sim, &bytes);
    sim_destroy(stage->sim);
    stage->result = (struct sim_result){0};
    stage->sim = sim_load(&stage->options, bytes.items, bytes.count, NULL, 0, &error);
    array_free(&bytes);
    if (!stage->sim)
        cr_assert_fail("%s", error.message);
}

static void gather_everyone(struct sense_context *context, slot_array *emitters)
{
    for (uint32_t slot = (uint32_t)context->world->entities.count; slot-- > 0;)
        if (entity_lives(world_entity(context->world, slot)))
            array_push(emitters, slot);
}

const struct sense *const *brute_force_senses(void)
{
    static struct sense brutes[SCHEMA_TABLES_MAX];
    static const struct sense *list[SCHEMA_TABLES_MAX];
    for (size_t i = 0; built_in_senses[i]; i++) {
        brutes[i] = *built_in_senses[i];
        brutes[i].gather = brutes[i].gather ? gather_everyone : NULL;
        brutes[i].is_idle = NULL;
        brutes[i].gather_batch = NULL;
        list[i] = &brutes[i];
    }
    return list;
}
