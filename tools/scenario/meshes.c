#include "scenario/meshes.h"

#include "cli/connect.h"
#include "engine/level/cooked.h"
#include "import/import.h"

#include <stdio.h>
#include <uv.h>

static bool cook(const struct scenario *scenario, const char *path, byte_array *bytes,
                 struct error *error)
{
    ARRAY(struct item) definitions = {0};
    array_for(step, &scenario->steps)
        if (step_is(step, "material") || step_is(step, "level_material"))
            array_push(&definitions, step->source.item);
    struct import_options options = {.coordinates = scenario->settings.level_coordinates,
                                     .scale = scenario->settings.level_scale,
                                     .show_progress = true,
                                     .keep_hidden = scenario->settings.level_keep_hidden,
                                     .definitions = definitions.items,
                                     .definition_count = definitions.count};
    struct level level = {0};
    warning_array warnings = {0};
    bool good = import_level(path, &options, &level, &warnings, error);
    warnings_print(&warnings);
    uint8_t hash[MODEL_HASH_BYTES];
    if (good)
        cooked_encode(&level, bytes, hash);
    array_free(&warnings);
    array_free(&definitions);
    level_free(&level);
    return good;
}

/* No deadline: a large level takes long, and the library notices a daemon that hangs. */
static enum exit_status await_mesh(percept_host *host, struct error *error)
{
    for (;;) {
        percept_status status = percept_host_poll(host, 100);
        if (status != PERCEPT_OK && status != PERCEPT_TIMEOUT)
            return connect_outcome(host, status, error);
        percept_event event = {.size = sizeof event};
        while (percept_host_next_event(host, &event)) {
            if (event.kind == PERCEPT_EVENT_MESH_READY)
                return EXIT_OK;
            if (event.kind == PERCEPT_EVENT_REFUSED || event.kind == PERCEPT_EVENT_WORLD_LOST) {
                error_format(error, "%s", event.text);
                return event.kind == PERCEPT_EVENT_REFUSED ? EXIT_BAD_INPUT : EXIT_UNREACHABLE;
            }
        }
        uv_sleep(1);
    }
}

enum exit_status meshes_upload(const struct scenario *scenario, percept_host *host,
                               struct error *error)
{
    enum exit_status status = EXIT_OK;
    byte_array bytes = {0};
    for (size_t i = 0; status == EXIT_OK && i < scenario->meshes.count; i++) {
        const struct scenario_mesh *mesh = &scenario->meshes.items[i];
        if (cook(scenario, mesh->path, &bytes, error))
            status = connect_outcome(
                host, percept_host_upload_level(host, i + 1, bytes.items, bytes.count), error);
        else
            status = EXIT_BAD_INPUT;
        if (status == EXIT_OK)
            status = await_mesh(host, error);
        if (status == EXIT_BAD_INPUT)
            place_prefix(mesh->place, error);
    }
    array_free(&bytes);
    return status;
}
