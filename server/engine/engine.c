#include "engine/engine.h"

#include "base/text.h"
#include "engine/frames.h"
#include "engine/inspect/inspect.h"
#include "engine/placements.h"
#include "engine/queries.h"
#include "engine/recovery.h"
#include "engine/results.h"
#include "engine/saving.h"
#include "engine/tuning.h"

static uint64_t stopped_clock(void *context)
{
    (void)context;
    return 0;
}

static void fill_in_defaults(struct engine_setup *setup)
{
    if (setup->limits.message_bytes == 0)
        setup->limits.message_bytes = ENGINE_DEFAULT_MESSAGE_BYTES;
    if (setup->limits.meshes == 0)
        setup->limits.meshes = ENGINE_DEFAULT_MESHES;
    if (setup->limits.upload_bytes == 0)
        setup->limits.upload_bytes = ENGINE_DEFAULT_UPLOAD_BYTES;
    if (setup->limits.memory_mib == 0)
        setup->limits.memory_mib = ENGINE_DEFAULT_MEMORY_MIB;
    if (!setup->services.steady_ns)
        setup->services.steady_ns = stopped_clock;
    if (!setup->services.wall_us)
        setup->services.wall_us = stopped_clock;
}

static void start_recorders(struct engine *engine)
{
    const struct engine_setup *setup = &engine->setup;
    struct recorder_options options = {.world = setup->name,
                                       .coordinates = setup->options.coordinates,
                                       .limits = setup->world_limits};
    if (setup->services.recording)
        engine->sink_recorder = recorder_create(setup->services.recording, &options);
    if (setup->options.record)
        engine->host_recorder = recorder_create(NULL, &options);
}

static void respond_about_clients(void *context, const HostLink__Response *response)
{
    bool is_relay = response->body_case == HOST_LINK__RESPONSE__BODY_RELAY;
    results_emit(context, is_relay ? OUTPUT_RELAY : OUTPUT_PROGRESS, 0, response);
}

static void start_clients(struct engine *engine)
{
    const struct engine_services *services = &engine->setup.services;
    engine->epoch = services->wall_us(services->context);
    engine->clients = client_world_create(&(struct client_world_setup){
        .match = engine->setup.match,
        .epoch = engine->epoch,
        .limits = engine->setup.client_limits,
        .services = services,
        .respond = respond_about_clients,
        .context = engine,
    });
}

static void limit_memory(uint32_t mib)
{
    struct memory_account *account = memory_current_account();
    uint64_t bytes = (uint64_t)mib << 20;
    if (account)
        memory_account_set_limit(account, bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX);
}

struct engine *engine_create(const struct engine_setup *setup)
{
    struct engine *engine = memory_alloc(1, sizeof *engine);
    engine->setup = *setup;
    fill_in_defaults(&engine->setup);
    limit_memory(engine->setup.limits.memory_mib);

    engine->wire_arena.heap = &accounted_heap;
    engine->checkpoint_due_us = NEVER_US;
    engine->events.coordinates = setup->options.coordinates;
    engine->sim_options = (struct sim_options){.coordinates = setup->options.coordinates,
                                               .limits = setup->world_limits,
                                               .workers = setup->services.workers};
    engine->sim = sim_create(&engine->sim_options);
    engine->meshes = meshes_create(&(struct meshes_options){
        .coordinates = setup->options.coordinates,
        .levels = setup->services.levels,
        .background = setup->services.background,
        .most_meshes = engine->setup.limits.meshes,
        .most_bytes = engine->setup.limits.upload_bytes,
    });
    start_recorders(engine);
    start_clients(engine);
    return engine;
}

void engine_destroy(struct engine *engine)
{
    struct error error;
    if (recorder_stopped(engine->sink_recorder, &error))
        results_log(engine, ENGINE_LOG_WARNING, "recording: %s", error.message);
    recorder_destroy(engine->sink_recorder);
    recorder_destroy(engine->host_recorder);
    client_world_destroy(engine->clients);
    saving_cancel(engine);
    array_free(&engine->spare_copies);
    sim_destroy(engine->sim);
    meshes_destroy(engine->meshes);
    id_map_free(&engine->noted_meshes);
    array_free(&engine->tuned);
    arena_free(&engine->tuned_arena);
    array_free(&engine->restoring);
    link_arena_free(&engine->wire_arena);
    arena_free(&engine->arena);
    events_free(&engine->events);
    array_free(&engine->items);
    array_free(&engine->origins);
    memory_free(engine);
}

static void take_mesh_part(struct engine *engine, const HostLink__MeshPart *part)
{
    results_collect_meshes(engine);
    struct error error;
    if (!meshes_take(engine->meshes, part, &error))
        results_refuse(engine, "mesh", part->mesh, error.message);
    else if (!part->more)
        placements_note(engine, part->mesh, part->kind == HOST_LINK__MESH_KIND__MESH_KIND_RELEASE);
    if (!engine->setup.services.background)
        results_collect_meshes(engine); /* it is built already, and no job will say so later */
    results_send(engine, NULL);
}

static void refuse_message(struct engine *engine, bool was_read, size_t size)
{
    struct error error;
    if (was_read)
        error_format(&error, "a message of %zu bytes is not a request that this release can read",
                     size);
    else
        error_format(&error,
                     "a message of %zu bytes is over limits.message_bytes (%u); spread its items "
                     "over several frames",
                     size, engine->setup.limits.message_bytes);
    results_refuse(engine, "message", NO_ITEM, error.message);
    results_send(engine, NULL);
}

static HostLink__Request *unpack(struct engine *engine, const uint8_t *bytes, size_t size)
{
    return link_unpack(&host_link__request__descriptor, &engine->wire_arena, bytes, size);
}

static void forget_request(struct engine *engine, size_t size)
{
    link_arena_reset(&engine->wire_arena);
    if (size <= LINK_PART_BYTES) {
        arena_reset(&engine->arena);
        return;
    }
    /* A game's set-up can be far larger than any frame after it. */
    arena_free(&engine->arena);
    array_free(&engine->items);
    array_free(&engine->origins);
}

void engine_request(struct engine *engine, uint64_t sequence, const uint8_t *bytes, size_t size)
{
    const HostLink__Request *request = bytes ? unpack(engine, bytes, size) : NULL;
    int body = request ? request->body_case : HOST_LINK__REQUEST__BODY__NOT_SET;
    if (body == HOST_LINK__REQUEST__BODY_BATCH) {
        frames_run_batch(engine, sequence, request->batch);
    } else {
        engine->done = sequence;
        if (body == HOST_LINK__REQUEST__BODY_MESH)
            take_mesh_part(engine, request->mesh);
        else if (body == HOST_LINK__REQUEST__BODY_RESTORE)
            recovery_restore(engine, request->restore);
        else
            refuse_message(engine, bytes != NULL, size);
    }
    forget_request(engine, size);
}

bool engine_offer_checkpoint(struct engine *engine)
{
    return saving_continue(engine);
}

void engine_change_host(struct engine *engine)
{
    recovery_change_host(engine);
}

void engine_warn(struct engine *engine, const char *source, const char *message)
{
    results_warn(engine, source, message);
}

void engine_relay(struct engine *engine, const HostLink__Relay *relay)
{
    client_world_relay(engine->clients, relay);
}

void engine_serve(struct engine *engine)
{
    results_collect_meshes(engine);
    if (engine->events.events.count > 0)
        results_send(engine, NULL);
    client_world_serve(engine->clients, sim_world_view(engine->sim));
}

static bool inspect(struct engine *engine, const HostLink__Inspect *asked, byte_array *data,
                    struct error *error)
{
    switch (asked->topic) {
    case HOST_LINK__TOPIC__TOPIC_QUERY:
        if (asked->n_items != 1)
            return error_set(error, "an inspector asks one query at a time");
        queries_answer_all(engine, asked->items, 1, false);
        return true;
    case HOST_LINK__TOPIC__TOPIC_TUNE:
        return tuning_take(engine, asked->items, asked->n_items, error);
    case HOST_LINK__TOPIC__TOPIC_SNAPSHOT:
        return inspect_answer(engine->sim, asked->data.data, asked->data.len, data, error);
    default:
        return error_set(error, "this release does not know topic %d", (int)asked->topic);
    }
}

void engine_inspect(struct engine *engine, uint64_t ticket, const uint8_t *bytes, size_t size)
{
    /* What was gathered for the host must not go to the inspector. */
    if (engine->events.events.count > 0)
        results_send(engine, NULL);
    HostLink__Answer answer = HOST_LINK__ANSWER__INIT;
    byte_array data = {0};
    struct error error = {"the message holds no question"};
    const HostLink__Request *request = unpack(engine, bytes, size);
    bool asks = request && request->body_case == HOST_LINK__REQUEST__BODY_INSPECT;
    answer.request = asks ? request->inspect->request : 0;
    if (asks && inspect(engine, request->inspect, &data, &error)) {
        answer.data = binary(data.items, data.count);
        answer.events = engine->events.events.count > 0 ? events_finish(&engine->events) : NULL;
    } else {
        text_make_printable(error.message);
        answer.error = error.message;
    }
    results_emit(engine, OUTPUT_ANSWER, ticket, RESPONSE(ANSWER, answer, &answer));
    events_reset(&engine->events);
    array_free(&data);
    forget_request(engine, size);
}
