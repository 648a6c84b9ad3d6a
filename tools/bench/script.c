#include "bench/script.h"

#include "bench/measure.h"
#include "bench/scenery.h"

enum {
    FIRST_DOOR_ID = 1000000,
    FIRST_BARREL_ID = 2000000,
    FOOTSTEP_FRAMES = 12 /* a step every 0.4 s */
};

#define ADD(script, verb, ...)                                                                     \
    script_add_item(script, verb, (const struct field[]){__VA_ARGS__},                             \
                    COUNT_OF(((const struct field[]){__VA_ARGS__})))
#define VECTOR_FIELD(name, vector) NUMBERS_FIELD(name, (vector).x, (vector).y, (vector).z)

struct item *script_add_item(struct script *script, const char *verb, const struct field *fields,
                             size_t count)
{
    struct field *copies = arena_alloc(&script->arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = field_copy(&fields[i], &script->arena);
    struct item *item = array_add(&script->items);
    *item = (struct item){.verb = verb, .fields = copies, .field_count = count};
    return item;
}

const model_array *script_meshes(struct script *script)
{
    if (script->meshes.count > 0)
        return &script->meshes;
    struct model *level = script->workload->model;
    if (script->extras.piece_triangles > 0)
        script->meshes = scenery_pieces(model_level(level), script->extras.piece_triangles);
    else
        array_push(&script->meshes, model_retain(level));
    if (script->extras.barrels > 0)
        array_push(&script->meshes, scenery_barrel());
    return &script->meshes;
}

/* Barrels stand beside where agents start, so that they are on a floor and in somebody's way. */
static void place_scenery(struct script *script)
{
    const struct workload *workload = script->workload;
    const model_array *meshes = script_meshes(script);
    size_t pieces = meshes->count - (script->extras.barrels > 0);
    for (size_t i = 0; i < pieces; i++)
        ADD(script, "occluder", IDS_FIELD("id", i + 1), IDS_FIELD("mesh.id", i + 1))->model =
            meshes->items[i];
    for (size_t i = 0; i < script->extras.barrels; i++) {
        double turn = (double)i;
        struct vec3 at =
            vec3_add(workload->at[i % workload->agents], (struct vec3){cos(turn), 0, sin(turn)});
        ADD(script, "occluder", IDS_FIELD("id", FIRST_BARREL_ID + i),
            IDS_FIELD("mesh.id", pieces + 1), VECTOR_FIELD("mesh.at", at),
            NUMBERS_FIELD("mesh.rotation", 0, sin(turn), 0, cos(turn)))
            ->model = meshes->items[pieces];
    }
    for (size_t i = 0; i < script->extras.openings; i++) {
        struct vec3 at = vec3_add(workload->at[i % workload->agents], (struct vec3){0, 1.5, 0});
        ADD(script, "opening", IDS_FIELD("id", i + 1), VECTOR_FIELD("at", at));
    }
}

static void define_profiles(struct script *script)
{
    const struct field name = TEXTS_FIELD("name", "base");
    if (script->extras.preset)
        ADD(script, "profile", name, TEXTS_FIELD("extends", "percept/guard"));
    else if (script->extras.default_profile)
        ADD(script, "profile", name);
    else /* With these at 0, sight judges just the pairs that the baseline does. */
        ADD(script, "profile", name, NUMBERS_FIELD("sight.interval_s", 0),
            NUMBERS_FIELD("sight.hysteresis_range_m", 0),
            NUMBERS_FIELD("sight.hysteresis_angle_deg", 0), NUMBERS_FIELD("sight.close_m", 0),
            NUMBERS_FIELD("sight.min_strength", 0));
    struct item *guard =
        ADD(script, "profile", TEXTS_FIELD("name", "guard"), TEXTS_FIELD("extends", "base"),
            NUMBERS_FIELD("replication.enabled", script->replicates),
            NUMBERS_FIELD("sensors.near.radius_m", 5), NUMBERS_FIELD("sensors.foes.radius_m", 20),
            NUMBERS_FIELD("sensors.foes.line_of_sight", 1),
            TEXTS_FIELD("sensors.foes.output", "count"));
    guard->field_count -= script->extras.sensors ? 0 : 4;
    ADD(script, "profile", TEXTS_FIELD("name", "sniper"), TEXTS_FIELD("extends", "guard"),
        NUMBERS_FIELD("sight.range_m", 500));
}

static void set_up(struct script *script)
{
    const struct workload *workload = script->workload;
    define_profiles(script);
    place_scenery(script);
    if (script->extras.ray_budget)
        ADD(script, "world", NUMBERS_FIELD("ray_budget", 1e9));
    for (size_t agent = 0; agent < workload->agents; agent++) {
        struct item *entity =
            ADD(script, "entity", IDS_FIELD("id", workload->ids[agent]),
                VECTOR_FIELD("at", workload->at[agent]),
                NUMBERS_FIELD("team", 1 + workload_team(workload, agent)),
                TEXTS_FIELD("profile", script->sniper && agent == 0 ? "sniper" : "guard"));
        entity->field_count -= agent >= workload->observers;
        if (script->extras.steady_db > 0 && workload_team(workload, agent))
            ADD(script, "entity", IDS_FIELD("id", workload->ids[agent]),
                NUMBERS_FIELD("passive_db", script->extras.steady_db));
    }
}

/* Each stands where an agent started, so that it is in somebody's way. */
static void swing_doors(struct script *script, int frame)
{
    for (size_t door = 0; door < script->doors; door++) {
        struct vec3 center = vec3_add(script->workload->at[door], (struct vec3){0, 1.1, 0});
        double half_turn = frame * 0.03 + (double)door;
        ADD(script, "occluder", IDS_FIELD("id", FIRST_DOOR_ID + door),
            VECTOR_FIELD("box.center", center), NUMBERS_FIELD("box.size", 1.2, 2.2, 0.1),
            NUMBERS_FIELD("box.rotation", 0, sin(half_turn), 0, cos(half_turn)));
    }
}

/* Each hangs over where an agent started. Those that move are torches, which targets carry. */
static void place_lights(struct script *script, int frame)
{
    const struct workload *workload = script->workload;
    const struct script_extras *extras = &script->extras;
    if (frame == 0 && extras->lights > 0)
        ADD(script, "world", NUMBERS_FIELD("ambient_light", 0.3));
    for (size_t i = 0; i < (frame == 0 ? extras->lights : extras->moving_lights); i++) {
        size_t agent = workload->agents - 1 - i % workload->agents;
        struct vec3 at = vec3_add(workload_at(workload, frame)[agent], (struct vec3){0, 1.9, 0});
        ADD(script, "light", IDS_FIELD("id", i + 1), VECTOR_FIELD("at", at),
            NUMBERS_FIELD("range_m", 10));
    }
}

static void make_footsteps(struct script *script, int frame)
{
    const struct workload *workload = script->workload;
    for (size_t agent = workload->recipe.team_sizes[0]; agent < workload->agents; agent++)
        if ((agent + (size_t)frame) % FOOTSTEP_FRAMES == 0)
            ADD(script, "sound", IDS_FIELD("source", workload->ids[agent]),
                NUMBERS_FIELD("loudness_db", script->extras.footstep_db));
}

struct frame script_frame(struct script *script, int frame)
{
    const struct workload *workload = script->workload;
    script->items.count = 0;
    arena_reset(&script->arena);
    if (frame == 0)
        set_up(script);
    swing_doors(script, frame);
    place_lights(script, frame);
    array_push(&script->items,
               (struct item){.verb = "poses",
                             .poses = {workload->agents, workload->ids,
                                       (const double *)workload_at(workload, frame),
                                       (const double *)workload_facing(workload, frame)}});
    if (script->extras.footstep_db > 0)
        make_footsteps(script, frame);
    return (struct frame){frame_time_us(frame), script->items.items, script->items.count};
}

void script_free(struct script *script)
{
    array_for(mesh, &script->meshes)
        model_release(*mesh);
    array_free(&script->meshes);
    array_free(&script->items);
    arena_free(&script->arena);
}

struct script_run script_run_start(struct script script, struct sim_options options)
{
    return (struct script_run){.script = script, .sim = sim_create(&options)};
}

void script_run_step(struct script_run *player, int frame)
{
    struct frame input = script_frame(&player->script, frame);
    double cpu_start = cpu_ms(), wall_start = wall_ms();
    player->result = sim_step(player->sim, &input);
    player->wall_ms = wall_ms() - wall_start;
    player->cpu_ms = cpu_ms() - cpu_start;

    for (size_t i = 0; i < player->result.event_count; i++)
        if (player->result.events[i].kind == EVENT_REFUSED)
            give_up("frame %d was refused: %s", frame, player->result.events[i].text);
    player->hash = events_hash(player->hash, player->result.events, player->result.event_count);
}

double script_run_stop(struct script_run *player)
{
    script_free(&player->script);
    double before = heap_mb();
    sim_destroy(player->sim);
    return before - heap_mb();
}
