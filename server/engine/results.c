#include "engine/results.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    /* The host is told of every refusal; a game with a bug would fill the log with them. */
    LOGGED_REFUSALS = 10
};

void results_log(struct engine *engine, enum engine_log_level level, const char *format, ...)
{
    const struct engine_services *services = &engine->setup.services;
    if (!services->log)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    services->log(services->context, level, message);
}

HostLink__Detail *results_refuse(struct engine *engine, const char *name, uint64_t id,
                                 const char *message)
{
    uint64_t count = ++engine->status.refused_items;
    if (count <= LOGGED_REFUSALS)
        results_log(engine, ENGINE_LOG_WARNING, "refused: %s%s", message,
                    count == LOGGED_REFUSALS ? " (later refusals go only to the host)" : "");
    return events_note(&engine->events, EVENT_REFUSED, engine->status.time_us, name, id, message);
}

void results_warn(struct engine *engine, const char *source, const char *message)
{
    if (source)
        message = arena_format(&engine->arena, "%s: %s", source, message);
    results_log(engine, ENGINE_LOG_WARNING, "%s", message);
    events_note(&engine->events, EVENT_WARNING, engine->status.time_us, source, 0, message);
}

void results_collect_meshes(struct engine *engine)
{
    for (struct mesh_outcome outcome; meshes_next_outcome(engine->meshes, &outcome);) {
        if (outcome.built)
            events_note(&engine->events, EVENT_MESH_READY, engine->status.time_us, "mesh",
                        outcome.id, NULL);
        else
            results_refuse(engine, "mesh", outcome.id, outcome.error.message);
    }
}

void results_emit(struct engine *engine, enum output_kind kind, uint64_t number,
                  const HostLink__Response *response)
{
    struct output output = {kind, number, packet_create(response)};
    engine->setup.emit(engine->setup.context, output, &engine->status);
}

void results_send(struct engine *engine, HostLink__Result *result)
{
    HostLink__Result plain = HOST_LINK__RESULT__INIT;
    if (!result)
        result = &plain;
    struct error why;
    if (recorder_stopped(engine->sink_recorder, &why))
        results_warn(engine, "recording", why.message);
    if (recorder_stopped(engine->host_recorder, &why))
        results_warn(engine, "recording", why.message);
    byte_array recording = {0};
    recorder_take(engine->host_recorder, &recording);

    result->number = ++engine->results;
    result->sequence = engine->done;
    result->building = (uint32_t)meshes_building(engine->meshes);
    result->recording = binary(recording.items, recording.count);
    if (engine->events.events.count > 0)
        result->events = events_finish(&engine->events);
    results_emit(engine, OUTPUT_RESULT, engine->done, RESPONSE(RESULT, result, result));
    events_reset(&engine->events);
    array_free(&recording);
}
