#include "integration/replay/match.h"

#include "base/id_map.h"
#include "files/level/cooked_file.h"

typedef ARRAY(struct item) item_list;

#define ADD_ITEM(items, arena, verb, ...)                                                          \
    add_item(items, arena, verb, (struct field[]){__VA_ARGS__},                                    \
             COUNT_OF(((struct field[]){__VA_ARGS__})))

static struct item *add_item(item_list *items, struct arena *arena, const char *verb,
                             const struct field *fields, size_t count)
{
    struct field *copies = arena_alloc(arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = field_copy(&fields[i], arena);
    struct item *item = array_add(items);
    *item = (struct item){verb, copies, count};
    return item;
}

struct match match_start(const char *path, size_t agents, size_t queue_bytes)
{
    struct match match = {.sim = sim_create(&(struct sim_options){0}), .agents = agents};
    struct level level;
    uint8_t hash[MODEL_HASH_BYTES];
    struct error error;
    cr_assert(cooked_read(source_path("tests/levels/yard-v1.plevel"), &level, hash, &error));
    match.yard = model_build(&level, hash);
    match.file = writer_open(path, queue_bytes, &error);
    cr_assert(match.file, "%s", error.message);
    match.recorder = recorder_create(match.file, &(struct recorder_options){.world = "yard"});
    return match;
}

static void add_set_up(const struct match *match, item_list *items, struct arena *arena)
{
    ADD_ITEM(items, arena, "profile", TEXTS_FIELD("name", "guard"));
    for (uint64_t id = 1; id <= match->agents; id++)
        ADD_ITEM(items, arena, "entity", IDS_FIELD("id", id), TEXTS_FIELD("profile", "guard"),
                 NUMBERS_FIELD("team", (double)(1 + id % 2)));
}

static void add_poses(const struct match *match, item_list *items, struct arena *arena)
{
    uint64_t *ids = arena_alloc(arena, match->agents, sizeof *ids);
    struct vec3 *at = arena_alloc(arena, match->agents, sizeof *at);
    struct vec3 *facing = arena_alloc(arena, match->agents, sizeof *facing);
    for (size_t i = 0; i < match->agents; i++) {
        double radius = 4 + (double)(id_mix(i + 1) % 15);
        double angle = (double)i + (double)match->frames * (i % 3 ? 0.3 : -0.2) / radius;
        ids[i] = i + 1;
        at[i] = (struct vec3){10 + radius * cos(angle), 0, radius * sin(angle)};
        facing[i] = (struct vec3){cos(3 * angle), 0, sin(3 * angle)};
    }
    add_item(items, arena, "poses", NULL, 0)->poses =
        (struct poses){match->agents, ids, &at->x, &facing->x};
}

void match_play(struct match *match, size_t frames)
{
    for (size_t end = match->frames + frames; match->frames < end; match->frames++) {
        struct arena arena = {0};
        item_list items = {0};
        if (match->frames == 0)
            add_set_up(match, &items, &arena);
        add_poses(match, &items, &arena);
        if (match->frames % 10 == 0) {
            ADD_ITEM(&items, &arena, "occluder", IDS_FIELD("id", 1), IDS_FIELD("mesh.id", 1))
                ->model = match->yard;
            ADD_ITEM(&items, &arena, "sound",
                     IDS_FIELD("source", 1 + match->frames % match->agents),
                     NUMBERS_FIELD("loudness_db", 70));
        }
        struct frame frame = {(int64_t)match->frames * 50000, items.items, items.count};
        struct sim_result result = sim_step(match->sim, &frame);
        for (size_t i = 0; i < result.event_count; i++)
            cr_assert_neq(result.events[i].kind, EVENT_REFUSED, "%s", result.events[i].text);
        recorder_frame(match->recorder, &frame, match->sim, &result);
        match->event_count += result.event_count;
        array_free(&items);
        arena_free(&arena);
    }
}

bool match_end(struct match *match, struct error *error)
{
    sim_destroy(match->sim);
    model_release(match->yard);
    bool stopped = recorder_stopped(match->recorder, error);
    recorder_destroy(match->recorder);
    return writer_close(match->file, error) && !stopped;
}

const char *match_recorded(size_t agents, size_t frames)
{
    const char *path = scratch_path("match.prec");
    struct match match = match_start(path, agents, 0);
    match_play(&match, frames);
    cr_assert_gt(match.event_count, agents);
    cr_assert(match_end(&match, &(struct error){0}));
    return path;
}

struct replayer *opened(const char *path)
{
    struct error error;
    struct replayer *replayer = replayer_open(path, NULL, &error);
    cr_assert(replayer, "%s", error.message);
    return replayer;
}

size_t play_to_end(struct replayer *replayer)
{
    while (replayer_position(replayer) < replayer_info(replayer)->frame_count) {
        struct played_frame played;
        struct error error;
        cr_assert(replayer_step(replayer, &played, &error), "%s", error.message);
        cr_assert_not(played.events_differ || played.state_differs, "frame %zu", played.index);
    }
    return replayer_position(replayer);
}

struct outcome succeeded(struct outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "%.2000s%s", outcome.out, outcome.err);
    return outcome;
}
