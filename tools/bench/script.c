#include "bench/script.h"

#include "bench/measure.h"

#define ADD(script, verb, ...)                                                                     \
    add_item(script, verb, (const struct field[]){__VA_ARGS__},                                    \
             COUNT_OF(((const struct field[]){__VA_ARGS__})))
#define VECTOR_FIELD(name, vector) NUMBERS_FIELD(name, (vector).x, (vector).y, (vector).z)

static struct item *add_item(struct script *script, const char *verb, const struct field *fields,
                             size_t count)
{
    struct field *copies = arena_alloc(&script->arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = field_copy(&fields[i], &script->arena);
    struct item *item = array_add(&script->items);
    *item = (struct item){.verb = verb, .fields = copies, .field_count = count};
    return item;
}

static void set_up(struct script *script)
{
    const struct workload *workload = script->workload;
    /* With these at 0, sight judges just the pairs that the baseline does. */
    ADD(script, "profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("sight.interval_s", 0),
        NUMBERS_FIELD("sight.hysteresis_range_m", 0),
        NUMBERS_FIELD("sight.hysteresis_angle_deg", 0), NUMBERS_FIELD("sight.close_m", 0),
        NUMBERS_FIELD("sight.min_strength", 0),
        NUMBERS_FIELD("replication.enabled", script->replicates));
    ADD(script, "profile", TEXTS_FIELD("name", "sniper"), TEXTS_FIELD("extends", "guard"),
        NUMBERS_FIELD("sight.range_m", 500));
    ADD(script, "occluder", IDS_FIELD("id", 1), IDS_FIELD("mesh.id", SCRIPT_MESH_ID))->model =
        workload->model;
    for (size_t agent = 0; agent < workload->agents; agent++) {
        struct item *entity =
            ADD(script, "entity", IDS_FIELD("id", workload->ids[agent]),
                VECTOR_FIELD("at", workload->at[agent]),
                NUMBERS_FIELD("team", 1 + workload_team(workload, agent)),
                TEXTS_FIELD("profile", script->sniper && agent == 0 ? "sniper" : "guard"));
        entity->field_count -= agent >= workload->observers;
    }
}

/* Each stands where an agent started, so that it is in somebody's way. */
static void swing_doors(struct script *script, int frame)
{
    for (size_t door = 0; door < script->doors; door++) {
        struct vec3 center = vec3_add(script->workload->at[door], (struct vec3){0, 1.1, 0});
        double half_turn = frame * 0.03 + (double)door;
        ADD(script, "occluder", IDS_FIELD("id", door + 2), VECTOR_FIELD("box.center", center),
            NUMBERS_FIELD("box.size", 1.2, 2.2, 0.1),
            NUMBERS_FIELD("box.rotation", 0, sin(half_turn), 0, cos(half_turn)));
    }
}

struct frame script_frame(struct script *script, int frame)
{
    const struct workload *workload = script->workload;
    script->items.count = 0;
    arena_reset(&script->arena);
    if (frame == 0)
        set_up(script);
    swing_doors(script, frame);
    array_push(&script->items,
               (struct item){.verb = "poses",
                             .poses = {workload->agents, workload->ids,
                                       (const double *)workload_at(workload, frame),
                                       (const double *)workload_facing(workload, frame)}});
    return (struct frame){frame_time_us(frame), script->items.items, script->items.count};
}

void script_free(struct script *script)
{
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
