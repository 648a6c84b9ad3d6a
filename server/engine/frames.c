/* A frame's way through the engine: gather its items, step, answer the host, and only then do what
 * the host need not wait for. */
#include "engine/frames.h"

#include "engine/placements.h"
#include "engine/queries.h"
#include "engine/recovery.h"
#include "engine/results.h"
#include "engine/wire/items.h"
#include "sim/world/mesh_updates.h"

enum {
    /* Further events go in another result, so that no result nears LINK_RESPONSE_BYTES. */
    RESULT_EVENTS = 1 << 18
};

static size_t config_count(const struct engine *engine)
{
    return engine->configured ? 0 : engine->setup.definition_count;
}

static bool take_client_item(struct engine *engine, const struct item *item, struct error *error)
{
    return client_world_apply(engine->clients, item, sim_world_view(engine->sim), error);
}

static bool take_item(struct engine *engine, const HostLink__Item *wire, size_t index,
                      struct error *error)
{
    struct item item;
    if (!item_from_wire(wire, &engine->arena, &item, error))
        return false;
    if (client_verb(item.verb))
        return take_client_item(engine, &item, error);
    if (item_updates_mesh(&item))
        return error_set(error, "\"%s\" is not a verb; upload over the mesh's id instead",
                         item.verb);
    item.model = meshes_await(engine->meshes, item_mesh_id(&item));
    array_push(&engine->items, item);
    array_push(&engine->origins, index);
    return true;
}

static struct frame gather_frame(struct engine *engine, const HostLink__Batch *batch)
{
    engine->items.count = engine->origins.count = 0;
    array_append(&engine->items, engine->setup.definitions, config_count(engine));
    for (size_t i = 0; i < batch->n_items; i++) {
        struct error error;
        if (!take_item(engine, batch->items[i], i, &error))
            results_refuse(engine, batch->items[i]->verb, i, error.message);
    }
    array_append(&engine->items, engine->tuned.items, engine->tuned.count);
    placements_add_updates(engine);
    results_collect_meshes(engine);
    return (struct frame){batch->time_us, engine->items.items, engine->items.count};
}

/* The host knows only its own items, by their places in what it sent. */
static void report_refusal(struct engine *engine, const struct event *event)
{
    size_t index = event->extra ? event->extra->item : SIZE_MAX, first = config_count(engine);
    if (index >= engine->items.count)
        results_refuse(engine, "frame", NO_ITEM, event->text);
    else if (index < first)
        results_warn(engine, "config", event->text);
    else if (index - first >= engine->origins.count)
        results_warn(engine, "tune", event->text);
    else
        results_refuse(engine, engine->items.items[index].verb,
                       engine->origins.items[index - first], event->text);
}

static void report_events(struct engine *engine, const struct sim_result *result)
{
    for (size_t i = 0; i < result->event_count; i++) {
        const struct event *event = &result->events[i];
        if (event->kind == EVENT_REFUSED)
            report_refusal(engine, event);
        else if (event->kind == EVENT_WARNING)
            results_warn(engine, NULL, event->text);
        else
            events_add(&engine->events, event);
        if (engine->events.events.count >= RESULT_EVENTS)
            results_send(engine, NULL);
    }
}

static struct sim_result step(struct engine *engine, const struct frame *frame)
{
    struct engine_status *status = &engine->status;
    const struct engine_services *services = &engine->setup.services;
    uint64_t start_ns = services->steady_ns(services->context);
    struct sim_result result = sim_step(engine->sim, frame);
    step_times_add(&status->steps,
                   (double)(services->steady_ns(services->context) - start_ns) / 1e9);
    status->time_us = world_view_time_us(sim_world_view(engine->sim));
    status->last = result.stats;
    status->rays += result.stats.rays;
    status->events += result.event_count;
    return result;
}

static void run_frame(struct engine *engine, uint64_t sequence, const HostLink__Batch *batch)
{
    struct frame frame = gather_frame(engine, batch);
    struct sim_result stepped = step(engine, &frame);
    if (stepped.started_level)
        recovery_start_level(engine);
    report_events(engine, &stepped);
    client_world_commit(engine->clients, sim_world_view(engine->sim), batch->replayed,
                        &engine->events);
    recorder_frame(engine->host_recorder, &frame, engine->sim, &stepped);
    /* A query or a listing would overwrite what the step gave. */
    bool records_first = batch->n_queries > 0 || batch->list_state;
    if (records_first)
        recorder_frame(engine->sink_recorder, &frame, engine->sim, &stepped);
    queries_answer_all(engine, batch->queries, batch->n_queries, true);

    HostLink__Result result = HOST_LINK__RESULT__INIT;
    result.progress_follows = engine->setup.options.progress;
    engine->done = sequence;
    if (batch->list_state)
        recovery_send_with_state(engine, &result);
    else
        results_send(engine, &result);

    if (!records_first)
        recorder_frame(engine->sink_recorder, &frame, engine->sim, &stepped);
    client_world_publish(engine->clients, sim_world_view(engine->sim),
                         result.progress_follows ? sequence : 0);
}

void frames_run_batch(struct engine *engine, uint64_t sequence, const HostLink__Batch *batch)
{
    if (!batch->is_frame) {
        queries_answer_all(engine, batch->queries, batch->n_queries, true);
        engine->done = sequence;
        results_send(engine, NULL);
        return;
    }
    run_frame(engine, sequence, batch);
    if (!engine->configured)
        engine->checkpoint_due_us = 0;
    engine->configured = true;
    engine->tuned.count = 0;
    arena_free(&engine->tuned_arena);
}
