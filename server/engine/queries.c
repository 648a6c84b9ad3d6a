#include "engine/queries.h"

#include "engine/results.h"
#include "engine/saving.h"
#include "engine/wire/explanation.h"
#include "engine/wire/items.h"

enum {
    /* Once a batch's answers pass it, the rest of its queries are refused. */
    ANSWER_BYTES = 256 << 20,
    EVENT_BYTES = 80
};

struct explain_extras {
    bool json;
    uint64_t client;
};

static const struct setting explain_rows[] = {
    SETTING(struct explain_extras, json, BOOL, 0, 0, 1, "Answer in JSON, not in lines of text."),
    SETTING(struct explain_extras, client, ID, 0, 0, 0,
            "Also say why this client is or is not sent the belief."),
};

static const struct settings_table explain_table =
    SETTINGS_TABLE("", struct explain_extras, explain_rows);

const struct schema explain_extras_schema = {
    .name = "explain", .help = "What the daemon adds to explain.", .tables = {&explain_table}};
const struct schema checkpoint_query_schema = {
    .name = "checkpoint", .help = "The world's state as bytes, for percept_host_restore."};

/* Moves the engine's own fields out of the query. */
static bool take_extras(struct engine *engine, struct item *query, struct explain_extras *extras,
                        struct error *error)
{
    struct field *kept = arena_alloc(&engine->arena, query->field_count, sizeof *kept);
    size_t kept_count = 0;
    for (size_t i = 0; i < query->field_count; i++) {
        const struct field *field = &query->fields[i];
        const struct setting *row = NULL;
        for (size_t j = 0; j < COUNT_OF(explain_rows); j++)
            if (strcmp(field->name, explain_rows[j].name) == 0)
                row = &explain_rows[j];
        if (!row)
            kept[kept_count++] = *field;
        else if (!setting_store(row, field, COORDINATES_GLTF, extras, error))
            return error_prefix(error, "explain: ");
    }
    query->fields = kept;
    query->field_count = kept_count;
    return true;
}

static HostLink__Detail *reply_with_checkpoint(struct engine *engine, const struct item *query,
                                               uint64_t request, struct error *error)
{
    if (query->field_count > 0) {
        error_format(error, "checkpoint: it takes no fields, but has %s", query->fields[0].name);
        return NULL;
    }
    byte_array bytes = {0};
    saving_whole(engine, &bytes);
    HostLink__Detail *reply = events_reply(&engine->events, engine->status.time_us, query, request,
                                           &(struct sim_answer){0});
    reply->data =
        binary(arena_copy(&engine->events.arena, bytes.items, bytes.count, 1), bytes.count);
    array_free(&bytes);
    return reply;
}

static HostLink__Detail *reply_from_sim(struct engine *engine, struct item query, uint64_t request,
                                        bool from_host, struct error *error)
{
    struct explain_extras extras = {0};
    struct sim_answer answer = {0};
    if ((strcmp(query.verb, "explain") == 0 && !take_extras(engine, &query, &extras, error)) ||
        !sim_query(engine->sim, &query, &answer, error))
        return NULL;
    if (answer.warning)
        results_warn(engine, NULL, answer.warning);
    if (from_host) {
        recorder_query(engine->sink_recorder, &query);
        recorder_query(engine->host_recorder, &query);
    }
    struct event_writer *events = &engine->events;
    HostLink__Detail *reply =
        events_reply(events, engine->status.time_us, &query, request, &answer);
    if (!answer.facts)
        return reply;
    const struct event *pair = &events->events.items[reply->event];
    if (extras.client != 0)
        client_world_explain(engine->clients, sim_world_view(engine->sim), extras.client,
                             pair->observer, pair->target, answer.facts);
    reply->text = extras.json ? facts_to_json_text(answer.facts, &events->arena)
                              : facts_to_text(answer.facts, &events->arena);
    return reply;
}

static HostLink__Detail *answer_one(struct engine *engine, const HostLink__Item *wire,
                                    bool from_host, struct error *error)
{
    struct item query;
    if (!item_from_wire(wire, &engine->arena, &query, error))
        return NULL;
    if (strcmp(query.verb, checkpoint_query_schema.name) == 0)
        return reply_with_checkpoint(engine, &query, wire->request, error);
    return reply_from_sim(engine, query, wire->request, from_host, error);
}

void queries_answer_all(struct engine *engine, HostLink__Item *const *queries, size_t count,
                        bool from_host)
{
    struct event_writer *events = &engine->events;
    size_t first_row = events->events.count, detail_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const HostLink__Item *query = queries[i];
        struct error error = {"the answers before it fill 256 MiB; ask again"};
        bool fits = detail_bytes + (events->events.count - first_row) * EVENT_BYTES < ANSWER_BYTES;
        HostLink__Detail *detail = fits ? answer_one(engine, query, from_host, &error) : NULL;
        if (!detail) {
            detail = from_host ? results_refuse(engine, query->verb, query->request, error.message)
                               : events_note(events, EVENT_REFUSED, engine->status.time_us,
                                             query->verb, query->request, error.message);
            detail->of_query = true;
        }
        detail_bytes += host_link__detail__get_packed_size(detail);
    }
}
