#include "replay/output.h"

#include "engine/wire/explanation.h"

#include <errno.h>

static void print_line(struct printer *printer, json_t *line)
{
    printer_print(printer, line);
    json_decref(line);
}

static bool print_answer(struct printer *printer, struct sim *sim, const struct item *query,
                         struct error *error)
{
    const struct world_view *world_view = sim_world_view(sim);
    int64_t time_us = world_view_time_us(world_view);
    struct sim_answer answer;
    if (!sim_query(sim, query, &answer, error))
        return false;
    struct arena arena = {0};
    print_line(printer,
               answer.facts
                   ? line_from_explanation(time_us, facts_to_json_text(answer.facts, &arena))
                   : line_from_answer(time_us, query, &answer, world_view_coordinates(world_view)));
    arena_free(&arena);
    return true;
}

static void print_notice(int64_t time_us, const char *kind, const char *text)
{
    struct error notice;
    error_format(&notice, "at %.3f s: %s: %s", (double)time_us / 1e6, kind, text);
    fprintf(stderr, "%s\n", notice.message);
}

void output_frame(struct printer *printer, struct sim *sim, const struct played_frame *played)
{
    const struct world_view *world_view = sim_world_view(sim);
    if (played->restored)
        print_notice(world_view_time_us(world_view), "restored",
                     "the host went on from a checkpoint");
    for (size_t i = 0; i < played->result.event_count; i++) {
        const struct event *event = &played->result.events[i];
        if (event->kind == EVENT_REFUSED || event->kind == EVENT_WARNING)
            print_notice(event->time_us, event->kind == EVENT_REFUSED ? "refused" : "warning",
                         event->text);
        else
            print_line(printer, line_from_event(event, world_view_coordinates(world_view)));
    }
    struct error error;
    for (size_t i = 0; i < played->query_count; i++)
        if (!print_answer(printer, sim, &played->queries[i], &error))
            print_notice(world_view_time_us(world_view), "refused", error.message);
}

static bool find_entity(const struct world_view *world_view, const char *word, uint64_t *id,
                        struct error *error)
{
    if (word[0] && !word[strspn(word, "0123456789")]) {
        errno = 0;
        *id = strtoull(word, NULL, 10);
        return errno == 0 || error_set(error, "%s is too large for an id", word);
    }
    size_t matches = 0;
    for (uint32_t slot = 0; word[0] && slot < world_view_slot_count(world_view); slot++) {
        struct entity_view entity;
        if (world_view_entity(world_view, slot, &entity) && strcmp(entity.name, word) == 0) {
            *id = entity.id;
            matches++;
        }
    }
    if (matches == 0)
        return error_set(error, "no entity is named \"%s\"", word);
    return matches == 1 ||
           error_set(error, "%zu entities are named \"%s\"; give an id", matches, word);
}

bool output_explanation(struct printer *printer, struct sim *sim, const char *pair,
                        struct error *error)
{
    const struct world_view *world_view = sim_world_view(sim);
    char *first = memory_copy_text(pair), *comma = strchr(first, ',');
    uint64_t observer = 0, target = 0;
    if (comma)
        *comma = '\0';
    bool good = comma ? find_entity(world_view, first, &observer, error) &&
                            find_entity(world_view, comma + 1, &target, error)
                      : error_set(error, "it must be OBSERVER,TARGET");
    memory_free(first);
    struct field fields[] = {IDS_FIELD("observer", observer), IDS_FIELD("target", target)};
    struct item query = {.verb = "explain", .fields = fields, .field_count = COUNT_OF(fields)};
    return (good && print_answer(printer, sim, &query, error)) ||
           error_prefix(error, "--explain %s: at %.3f s: ", pair,
                        (double)world_view_time_us(world_view) / 1e6);
}
