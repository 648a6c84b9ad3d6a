#include "base/text.h"
#include "daemon/log.h"
#include "daemon/platform.h"
#include "daemon/pool.h"
#include "engine/inspect/inspect.h"
#include "engine/private.h"

#include <sodium.h>

enum {
    /* The host is told of every refusal; a game with a bug would fill the log with them. */
    LOGGED_REFUSALS = 10
};

uint64_t engine_new_epoch(uint64_t last)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    uint64_t now_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
    return now_us > last ? now_us : last + 1;
}

static const char *recording_path(struct engine *engine, const char *folder)
{
    char stamp[32];
    struct tm calendar = platform_utc(time(NULL));
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &calendar);
    /* Another daemon may share the folder, and start a world of this name in this second. */
    return arena_format(&engine->arena, "%s/%s-%s-%08x.prec", folder, engine->setup.name, stamp,
                        (unsigned)randombytes_random());
}

static struct recorder *open_recorder(struct engine *engine, const char *path)
{
    struct recorder_options options = {.world = engine->setup.name,
                                       .coordinates = engine->sim_options.coordinates,
                                       .limits = engine->sim_options.limits};
    struct error error;
    struct recorder *recorder = recorder_open(path, &options, &error);
    if (!recorder)
        engine_warn(engine, "recording", error.message);
    else if (path)
        log_info(engine->setup.name, "recording to %s", path);
    return recorder;
}

struct engine *engine_create(const struct engine_setup *setup)
{
    const struct daemon_config *config = setup->config;
    struct engine *engine = memory_alloc(1, sizeof *engine);
    engine->setup = *setup;
    engine->epoch = setup->epoch;
    engine->checkpoint_due_us = NEVER_US;
    engine->events.coordinates = setup->options.coordinates;
    engine->sim_options = (struct sim_options){
        .coordinates = setup->options.coordinates,
        .limits = &config->world_limits,
        .workers = config->settings.threads > 1 ? pool_create(config->settings.threads) : NULL};
    engine->sim = sim_create(&engine->sim_options);
    engine->meshes = meshes_create(&(struct meshes_options){
        .coordinates = setup->options.coordinates,
        .folder = config->settings.levels,
        .most_meshes = config->limits.meshes,
        .most_bytes = config->limits.upload_bytes,
        .wake = setup->wake,
        .context = setup->context,
    });
    if (is_given(config->settings.record))
        engine->disk_recorder =
            open_recorder(engine, recording_path(engine, config->settings.record));
    if (setup->options.record)
        engine->host_recorder = open_recorder(engine, NULL);
    return engine;
}

void engine_destroy(struct engine *engine)
{
    struct error error;
    if (!recorder_close(engine->disk_recorder, &error))
        log_warning(engine->setup.name, "recording: %s", error.message);
    recorder_close(engine->host_recorder, &error);
    sim_destroy(engine->sim);
    meshes_destroy(engine->meshes);
    pool_destroy(engine->sim_options.workers);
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

HostLink__Detail *engine_refuse(struct engine *engine, const char *name, uint64_t id,
                                const char *message)
{
    uint64_t count = ++engine->status.refused_items;
    if (count <= LOGGED_REFUSALS)
        log_warning(engine->setup.name, "refused: %s%s", message,
                    count == LOGGED_REFUSALS ? " (later refusals go only to the host)" : "");
    return events_note(&engine->events, EVENT_REFUSED, engine->status.time_us, name, id, message);
}

void engine_warn(struct engine *engine, const char *source, const char *message)
{
    if (source)
        message = arena_format(&engine->arena, "%s: %s", source, message);
    log_warning(engine->setup.name, "%s", message);
    events_note(&engine->events, EVENT_WARNING, engine->status.time_us, source, 0, message);
}

void engine_collect_meshes(struct engine *engine)
{
    for (struct mesh_outcome outcome; meshes_next_outcome(engine->meshes, &outcome);) {
        if (outcome.built)
            events_note(&engine->events, EVENT_MESH_READY, engine->status.time_us, "mesh",
                        outcome.id, NULL);
        else
            engine_refuse(engine, "mesh", outcome.id, outcome.error.message);
    }
}

void engine_emit(struct engine *engine, enum output_kind kind, uint64_t number,
                 const HostLink__Response *response)
{
    struct output output = {kind, number, packet_create(response)};
    engine->setup.emit(engine->setup.context, output, &engine->status);
}

void engine_send_result(struct engine *engine, HostLink__Result *result)
{
    HostLink__Result plain = HOST_LINK__RESULT__INIT;
    if (!result)
        result = &plain;
    struct error why;
    if (recorder_stopped(engine->disk_recorder, &why))
        engine_warn(engine, "recording", why.message);
    if (recorder_stopped(engine->host_recorder, &why))
        engine_warn(engine, "recording", why.message);
    byte_array recording = {0};
    recorder_take(engine->host_recorder, &recording);

    result->number = ++engine->results;
    result->sequence = engine->done;
    result->building = (uint32_t)meshes_building(engine->meshes);
    result->recording = binary(recording.items, recording.count);
    if (engine->events.events.count > 0)
        result->events = events_finish(&engine->events);
    engine_emit(engine, OUTPUT_RESULT, engine->done, RESPONSE(RESULT, result, result));
    events_reset(&engine->events);
    array_free(&recording);
}

static void take_mesh_part(struct engine *engine, const HostLink__MeshPart *part)
{
    engine_collect_meshes(engine);
    struct error error;
    if (!meshes_take(engine->meshes, part, &error))
        engine_refuse(engine, "mesh", part->mesh, error.message);
    engine_send_result(engine, NULL);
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
                     size, engine->setup.config->limits.message_bytes);
    engine_refuse(engine, "message", NO_ITEM, error.message);
    engine_send_result(engine, NULL);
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
        engine_run_batch(engine, sequence, request->batch);
    } else {
        engine->done = sequence;
        if (body == HOST_LINK__REQUEST__BODY_MESH)
            take_mesh_part(engine, request->mesh);
        else if (body == HOST_LINK__REQUEST__BODY_RESTORE)
            engine_restore(engine, request->restore);
        else
            refuse_message(engine, bytes != NULL, size);
    }
    forget_request(engine, size);
}

void engine_serve(struct engine *engine)
{
    engine_collect_meshes(engine);
    if (engine->events.events.count > 0)
        engine_send_result(engine, NULL);
    client_world_serve(engine->setup.clients, sim_world_view(engine->sim));
}

static bool inspect(struct engine *engine, const HostLink__Inspect *asked, byte_array *data,
                    struct error *error)
{
    switch (asked->topic) {
    case HOST_LINK__TOPIC__TOPIC_QUERY:
        if (asked->n_items != 1)
            return error_set(error, "an inspector asks one query at a time");
        engine_answer_all(engine, asked->items, 1, false);
        return true;
    case HOST_LINK__TOPIC__TOPIC_TUNE:
        return engine_tune(engine, asked->items, asked->n_items, error);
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
        engine_send_result(engine, NULL);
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
    engine_emit(engine, OUTPUT_ANSWER, ticket, RESPONSE(ANSWER, answer, &answer));
    events_reset(&engine->events);
    array_free(&data);
    forget_request(engine, size);
}
