#include "engine/recovery.h"

#include "engine/checkpoint.h"
#include "engine/placements.h"
#include "engine/results.h"

/* The wall clock keeps it above every earlier epoch, even those from before a restart. */
static uint64_t next_epoch(const struct engine *engine)
{
    const struct engine_services *services = &engine->setup.services;
    uint64_t now_us = services->wall_us(services->context);
    return now_us > engine->epoch ? now_us : engine->epoch + 1;
}

static bool is_of_this_match(const struct engine *engine, const struct checkpoint *checkpoint)
{
    return engine->setup.match && checkpoint->match_size == LINK_MATCH_BYTES &&
           memcmp(checkpoint->match, engine->setup.match, LINK_MATCH_BYTES) == 0;
}

/* The world is saved again, since its meshes may differ from those that the checkpoint named. */
static void record_restore(struct engine *engine)
{
    if (!engine->sink_recorder && !engine->host_recorder)
        return;
    byte_array bytes = {0};
    model_array models = {0};
    sim_save(engine->sim, &bytes);
    sim_placed_models(engine->sim, &models);
    recorder_restore(engine->sink_recorder, bytes.items, bytes.count, models.items, models.count);
    recorder_restore(engine->host_recorder, bytes.items, bytes.count, models.items, models.count);
    array_free(&bytes);
    array_free(&models);
}

static bool load(struct engine *engine, const struct checkpoint *checkpoint,
                 const model_array *models, struct error *error)
{
    const void *bytes = checkpoint->simulation;
    size_t size = checkpoint->simulation_size;
    struct sim *sim =
        sim_load(&engine->sim_options, bytes, size, models->items, models->count, error);
    if (!sim)
        return false;
    engine->epoch = next_epoch(engine);
    if (!client_world_restore(engine->clients, checkpoint->clients, checkpoint->clients_size,
                              engine->epoch, error)) {
        sim_destroy(sim);
        return false;
    }
    sim_destroy(engine->sim);
    engine->sim = sim;
    engine->configured = true; /* the checkpoint has its own definitions */
    engine->status.time_us = world_view_time_us(sim_world_view(sim));
    engine->checkpoint_due_us = 0;
    placements_reconcile(engine, is_of_this_match(engine, checkpoint));
    record_restore(engine);
    return true;
}

static bool restore(struct engine *engine, struct error *error)
{
    uint32_t most_bytes = engine->setup.limits.upload_bytes;
    if (engine->restoring_bytes > most_bytes)
        return error_set(error, "the checkpoint's %zu bytes pass limits.upload_bytes (%u)",
                         engine->restoring_bytes, most_bytes);
    struct checkpoint checkpoint;
    if (!checkpoint_unwrap(engine->restoring.items, engine->restoring.count, &checkpoint, error))
        return false;
    model_array models = {0};
    meshes_await_all(engine->meshes, &models);
    sim_placed_models(engine->sim, &models); /* their ids may have been released */
    results_collect_meshes(engine);
    bool loaded = load(engine, &checkpoint, &models, error);
    array_free(&models);
    return loaded;
}

static void forget_parts(struct engine *engine)
{
    array_free(&engine->restoring);
    engine->restoring_bytes = 0;
}

void recovery_send_with_state(struct engine *engine, HostLink__Result *result)
{
    struct event_writer writer = {.coordinates = engine->events.coordinates};
    struct sim_result state = sim_list_state(engine->sim);
    for (size_t i = 0; i < state.event_count; i++)
        events_add(&writer, &state.events[i]);
    result->active = events_finish(&writer);
    results_send(engine, result);
    events_free(&writer);
}

void recovery_restore(struct engine *engine, const HostLink__RestorePart *part)
{
    engine->restoring_bytes += part->data.len;
    if (engine->restoring_bytes <= engine->setup.limits.upload_bytes)
        array_append(&engine->restoring, part->data.data, part->data.len);
    if (part->more) {
        results_send(engine, NULL);
        return;
    }
    struct error error;
    if (restore(engine, &error)) {
        int64_t time_us = engine->status.time_us;
        results_log(engine, ENGINE_LOG_INFO, "restored to %.3f s", (double)time_us / 1e6);
        events_note(&engine->events, EVENT_RESTORED, time_us, "restore", 0, NULL);
    } else {
        results_refuse(engine, "restore", NO_ITEM, error.message);
    }
    forget_parts(engine);
    recovery_send_with_state(engine, &(HostLink__Result)HOST_LINK__RESULT__INIT);
    client_world_serve(engine->clients, sim_world_view(engine->sim));
}

void recovery_change_host(struct engine *engine)
{
    meshes_abandon(engine->meshes);
    forget_parts(engine);
    if (engine->configured)
        engine->checkpoint_due_us = 0;
    recovery_send_with_state(engine, &(HostLink__Result)HOST_LINK__RESULT__INIT);
}

void recovery_start_level(struct engine *engine)
{
    engine->epoch = next_epoch(engine);
    client_world_start_epoch(engine->clients, engine->epoch);
    engine->checkpoint_due_us = 0;
}
