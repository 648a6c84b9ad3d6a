#include "scenario/meshes.h"

#include "bake/placed.h"
#include "cli/connect.h"
#include "engine/level/cooked.h"
#include "import/import.h"

#include <stdio.h>
#include <uv.h>

static bool import(const struct scenario *scenario, const char *path, struct level *level,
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
    warning_array warnings = {0};
    bool good = import_level(path, &options, level, &warnings, error);
    warnings_print(&warnings);
    array_free(&warnings);
    array_free(&definitions);
    return good;
}

/* `models` has each of the scenario's files. */
static bool bake(const struct scenario *scenario, const model_array *models, struct level *level,
                 struct error *error)
{
    ARRAY(struct item) items = {0};
    array_for(step, &scenario->steps) {
        if (step->time_us > 0 || step->kind != STEP_ITEM || step_is(step, "walkable"))
            continue;
        struct item item = step->source.item;
        uint64_t mesh = item_mesh_id(&item);
        item.model = mesh != 0 && mesh <= models->count ? models->items[mesh - 1] : NULL;
        array_push(&items, item);
    }
    bool good = bake_frame(&(struct frame){0, items.items, items.count},
                           scenario->settings.coordinates, level, error);
    array_free(&items);
    return good || error_prefix(error, "walkable: ");
}

struct cooking {
    byte_array bytes;   /* of the latest */
    model_array models; /* only if there is a surface to bake from them */
    struct actors *actors;
};

static bool cook(const struct scenario *scenario, const char *path, struct cooking *cooking,
                 struct error *error)
{
    struct level level = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    bool good = path ? import(scenario, path, &level, error)
                     : bake(scenario, &cooking->models, &level, error);
    if (good)
        cooked_encode(&level, &cooking->bytes, hash);
    bool has_surface = level.walkable.triangles.count > 0;
    bool is_kept = good && path && scenario->settings.walkable;
    /* Only the level and the baked surface are sure to lie where their triangles say. */
    bool is_level = scenario->settings.level && scenario->settings.level[0] &&
                    path == scenario->meshes.items[0].path;
    bool gives_ways = good && has_surface && (!path || is_level);
    struct model *model = is_kept || gives_ways ? model_build(&level, hash) : NULL;
    cooking->actors->has_walkable_surface |= has_surface;
    if (gives_ways)
        ways_take_surface(&cooking->actors->ways, model);
    if (is_kept)
        array_push(&cooking->models, model);
    else
        model_release(model);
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
                               struct actors *actors, struct error *error)
{
    enum exit_status status = EXIT_OK;
    struct cooking cooking = {.actors = actors};
    for (size_t i = 0; status == EXIT_OK && i < scenario->meshes.count; i++) {
        const struct scenario_mesh *mesh = &scenario->meshes.items[i];
        if (cook(scenario, mesh->path, &cooking, error))
            status = connect_outcome(
                host,
                percept_host_upload_level(host, i + 1, cooking.bytes.items, cooking.bytes.count),
                error);
        else
            status = EXIT_BAD_INPUT;
        if (status == EXIT_OK)
            status = await_mesh(host, error);
        if (status == EXIT_BAD_INPUT)
            place_prefix(mesh->place, error);
    }
    for (size_t i = 0; i < scenario_step_count(scenario); i++)
        actors->has_walkable_surface |= step_is(scenario_step(scenario, i), "walkable");
    array_for(model, &cooking.models)
        model_release(*model);
    array_free(&cooking.models);
    array_free(&cooking.bytes);
    return status;
}
