/* The goal is an answer that no change to the senses can make stale, so it comes from the
 * simulation itself. The recording's frames are played in a second world, where a still person, a
 * probe, stands on each cell. When a probe is detected, its time is noted and every observer
 * forgets it.
 *
 * The observers move as they did in the recording, and never react to a probe. Their alert levels
 * are turned off, since detecting one probe would make them quicker to detect the next. */
#include "coverage/coverage.h"
#include "coverage/places.h"
#include "files/recording/replayer.h"
#include "sim/state.h"

#define FIRST_PROBE (UINT64_MAX - (UINT64_C(1) << 32))
#define ROUTE_STEP_M 0.25

enum {
    PROBES_AT_ONCE = 16384 /* a larger surface takes several passes over the recording */
};

struct coverage_pass {
    const struct coverage_options *options;
    struct coverage *coverage;
    struct sim *sim;
    size_t first, count; /* the places that have probes */
    bool has_probes;
    int64_t start_us, time_us;
    int64_t *since_us; /* by probe: when it last arrived, or -1 if it is yet to be forgotten */
    slot_array detected;
    struct id_map routes; /* by observer */
    ARRAY(struct item) items;
    struct arena arena;
};

static void add_item(struct coverage_pass *pass, const char *verb, const struct field *fields,
                     size_t count)
{
    struct field *kept = arena_alloc(&pass->arena, count, sizeof *kept);
    for (size_t i = 0; i < count; i++)
        kept[i] = field_copy(&fields[i], &pass->arena);
    array_push(&pass->items, (struct item){verb, kept, count});
}

#define ADD_ITEM(pass, verb, ...)                                                                  \
    add_item(pass, verb, (struct field[]){__VA_ARGS__}, COUNT_OF(((struct field[]){__VA_ARGS__})))

/* A preset cannot be edited, so each observer gets a calm profile that extends its own. */
static void add_recorded_item(struct coverage_pass *pass, const struct item *item)
{
    const struct field *profile = field_find(item->fields, item->field_count, "profile");
    array_push(&pass->items, *item);
    if (strcmp(item->verb, "entity") != 0 || !profile || profile->kind != FIELD_TEXTS ||
        profile->count != 1 || !profile->texts[0][0])
        return;
    const char *calm = arena_format(&pass->arena, "calm %s", profile->texts[0]);
    ADD_ITEM(pass, "profile", TEXTS_FIELD("name", calm), TEXTS_FIELD("extends", profile->texts[0]),
             NUMBERS_FIELD("alert.half_life_s", 0), NUMBERS_FIELD("search.speed_mps", 0));
    ADD_ITEM(pass, "entity", IDS_FIELD("id", item_id(item)), TEXTS_FIELD("profile", calm));
}

static void note_events(struct coverage_pass *pass, struct sim_result result)
{
    for (const struct event *event = result.events; event < result.events + result.event_count;
         event++) {
        uint64_t probe = event->target - FIRST_PROBE;
        if (event->kind != EVENT_STATE || event->state != STATE_DETECTED || probe >= pass->count ||
            pass->since_us[probe] < 0)
            continue;
        struct covered_place *place = &pass->coverage->places.items[pass->first + probe];
        double stood_s = (double)(event->time_us - pass->since_us[probe]) / 1e6;
        place->longest_s = isinf(place->longest_s) ? stood_s : greater(place->longest_s, stood_s);
        place->shortest_s = lesser(place->shortest_s, stood_s);
        pass->since_us[probe] = -1;
        array_push(&pass->detected, (uint32_t)probe);
    }
}

static struct sim_result step(struct coverage_pass *pass)
{
    struct sim_result result =
        sim_step(pass->sim, &(struct frame){pass->time_us, pass->items.items, pass->items.count});
    pass->items.count = 0;
    arena_reset(&pass->arena);
    return result;
}

static void add_probe(struct coverage_pass *pass, size_t probe)
{
    const struct coverage *coverage = pass->coverage;
    struct vec3 at = coordinates_position_out(coverage->coordinates,
                                              coverage->places.items[pass->first + probe].at);
    const char *stance = pass->options->stance ? pass->options->stance : "standing";
    ADD_ITEM(pass, "entity", IDS_FIELD("id", FIRST_PROBE + probe),
             NUMBERS_FIELD("at", at.x, at.y, at.z), NUMBERS_FIELD("team", pass->options->team),
             TEXTS_FIELD("stance", stance));
    pass->since_us[probe] = pass->time_us;
}

static bool place_probes(struct coverage_pass *pass, struct error *error)
{
    if (pass->first == 0)
        places_list(&pass->sim->world, pass->coverage);
    size_t left = pass->coverage->places.count - pass->first;
    pass->count = left < PROBES_AT_ONCE ? left : PROBES_AT_ONCE;
    pass->has_probes = true;
    pass->start_us = pass->time_us;
    ADD_ITEM(pass, "subscribe", IDS_FIELD("id", FIRST_PROBE), TEXTS_FIELD("kinds", "state"));
    ADD_ITEM(pass, "world", NUMBERS_FIELD("ray_budget", 0));
    for (size_t probe = 0; probe < pass->count; probe++)
        add_probe(pass, probe);
    struct sim_result result = step(pass);
    for (size_t i = 0; i < result.event_count; i++)
        if (result.events[i].kind == EVENT_REFUSED)
            return error_set(error, "the person cannot be placed: %s", result.events[i].text);
    note_events(pass, result);
    return true;
}

static void follow_routes(struct coverage_pass *pass)
{
    struct coverage *coverage = pass->coverage;
    array_for(slot, &pass->sim->world.observers) {
        const struct entity *guard = world_entity(&pass->sim->world, *slot);
        if (id_map_find(&pass->routes, guard->id) == NO_INDEX) {
            id_map_put(&pass->routes, guard->id, (uint32_t)coverage->routes.count);
            array_push(
                &coverage->routes,
                (struct guard_route){guard->id, memory_copy_text(guard->name), guard->facing});
        }
        struct guard_route *route = &coverage->routes.items[id_map_find(&pass->routes, guard->id)];
        if (route->points.count == 0 ||
            vec3_distance(route->points.items[route->points.count - 1], guard->at) > ROUTE_STEP_M)
            array_push(&route->points, guard->at);
    }
}

static bool play_frame(struct coverage_pass *pass, const struct frame *frame, struct error *error)
{
    pass->time_us = frame->time_us;
    array_for(probe, &pass->detected) {
        ADD_ITEM(pass, "forget", IDS_FIELD("target", FIRST_PROBE + *probe));
        pass->since_us[*probe] = pass->time_us;
    }
    pass->detected.count = 0;
    for (size_t i = 0; i < frame->item_count; i++)
        add_recorded_item(pass, &frame->items[i]);
    note_events(pass, step(pass));
    if (pass->first == 0)
        follow_routes(pass);
    return pass->has_probes || pass->sim->world.walkable.cell_count == 0 ||
           place_probes(pass, error);
}

/* A probe that is still standing at the end has stood at least that long. */
static void finish_pass(struct coverage_pass *pass)
{
    pass->coverage->duration_s = (double)(pass->time_us - pass->start_us) / 1e6;
    for (size_t probe = 0; probe < pass->count; probe++) {
        struct covered_place *place = &pass->coverage->places.items[pass->first + probe];
        if (pass->since_us[probe] >= 0)
            place->longest_s =
                greater(place->longest_s, (double)(pass->time_us - pass->since_us[probe]) / 1e6);
    }
}

static bool play_recording(struct coverage_pass *pass, struct replayer *replayer,
                           struct error *error)
{
    if (!replayer_seek(replayer, 0, error))
        return false;
    for (size_t i = 0; i < replayer_info(replayer)->frame_count; i++) {
        struct played_frame played;
        if (!replayer_step(replayer, &played, error))
            return false;
        if (played.restored && !pass->has_probes)
            return error_set(error, "it starts from a saved game, which cannot be measured");
        if (pass->has_probes && (played.restored || played.result.started_level))
            break;
        if (!play_frame(pass, &played.frame, error))
            return false;
    }
    finish_pass(pass);
    return pass->has_probes ||
           error_set(error, "there is no walkable surface: the level needs a floor, and frame 0 "
                            "must place it");
}

/* No limit of the simulation's is to stand between a guard and a probe. */
static struct world_limits greatest_limits(void)
{
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    for (size_t i = 0; i < world_limits_table.count; i++) {
        const struct setting *row = &world_limits_table.rows[i];
        struct error never;
        setting_store(row, &(struct field)NUMBERS_FIELD(row->name, row->most), COORDINATES_GLTF,
                      &limits, &never);
    }
    return limits;
}

static bool run_pass(struct replayer *replayer, struct coverage_pass pass, struct error *error)
{
    struct world_limits limits = greatest_limits();
    pass.sim = sim_create(&(struct sim_options){pass.coverage->coordinates, &limits});
    pass.since_us = memory_alloc(PROBES_AT_ONCE, sizeof *pass.since_us);
    bool good = play_recording(&pass, replayer, error);
    sim_destroy(pass.sim);
    memory_free(pass.since_us);
    array_free(&pass.detected);
    array_free(&pass.items);
    id_map_free(&pass.routes);
    arena_free(&pass.arena);
    return good;
}

bool coverage_measure(const char *recording, const struct coverage_options *options,
                      struct coverage *coverage, struct error *error)
{
    *coverage = (struct coverage){0};
    struct replayer *replayer = replayer_open(recording, NULL, error);
    if (!replayer)
        return false;
    coverage->coordinates = replayer_info(replayer)->coordinates;
    bool good = true;
    for (size_t first = 0; good && (first == 0 || first < coverage->places.count);
         first += PROBES_AT_ONCE)
        good = run_pass(replayer, (struct coverage_pass){options, coverage, .first = first}, error);
    replayer_close(replayer);
    if (good)
        places_find_storeys(coverage);
    return good;
}

void coverage_free(struct coverage *coverage)
{
    array_for(route, &coverage->routes) {
        memory_free(route->name);
        array_free(&route->points);
    }
    array_free(&coverage->routes);
    array_free(&coverage->places);
    array_free(&coverage->storeys);
}
