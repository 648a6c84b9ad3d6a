/* Random matches that use every verb, each played twice: undisturbed, and with crashes and outages.
 * Both must end in the same world, and what the game mirrors from events must be what queries say.
 *
 * To cover a new verb, add a line to `moves`. PERCEPT_SEEDS=N plays more matches. */
#include "base/id_map.h"
#include "engine/clients/verbs.h"
#include "game.h"
#include "sim/catalog.h"

#include <math.h>
#include <stdio.h>

/* A verb, and then NAME=VALUE for each field. A value is a number, a word, X,Y,Z, @ for a random
 * place, O for a random observer or E for any entity. A|B picks one, and - leaves the field out. */
static const char *const moves[] = {
    "world ray_budget=0|100000",
    "material name=pane sight=0|0.5|1",
    "level_material object=* material=pane|default",
    "pain_type name=flash fade_per_s=0 effects.sight=0.3|0.9",
    "profile name=guard sight.range_m=8|14|20",
    "entity id=O team=1 profile=guard at=@",
    "entity id=4|5|6 team=1|2|3 at=@ passive_db=-|50",
    "entity id=E visibility=0.5|1",
    "remove id=E",
    "poses",
    "occluder id=1|2 box.center=@ box.size=1,3,6 material=-|pane owner=-|E",
    "occluder id=3 mesh.id=1 mesh.at=@",
    "occluder id=1|2|3 enabled=0|1",
    "remove_occluder id=1|2|3",
    "opening id=1|2 at=@ door=-|1",
    "remove_opening id=1|2",
    "teams team=1 other=2|3 relation=enemy|neutral|default mutual=-|0",
    "relation observer=O target=4|5|6 relation=enemy|neutral|default|- visibility=-|0.2|1",
    "subscribe id=2|3 min_strength=0|0.5",
    "unsubscribe id=2|3",
    "trail owner=4|5|6 sense=scent at=@ radius_m=6 duration_s=1|100000",
    "contact entity=O other=4|5|6 touching=0|1",
    "pain id=O name=flash level=0|0.5|1",
    "sound source=E loudness_db=70",
    "damage victim=O source=4|5|6 amount=10",
    "pulse source=E sense=scent radius_m=20",
    "report observer=O target=4|5|6 sense=radar phase=active|inactive|instant",
    "confidence observer=O target=4|5|6 value=0|0.7",
    "evidence observer=O target=4|5|6 tag=a|b floor=0.9 duration_s=0|1|100000",
    "forget observer=O target=4|5|6",
    "forget target=4|5|6",
    "stance name=low points=0.5|1",
    "entity id=4|5|6 stance=low|standing",
    "world ambient_light=0.5|1",
    "light id=1|2 at=@ range_m=10 owner=-|E",
    "remove_light id=1|2",
    "poll_sensor observer=O key=near",
    "walkable id=1 mesh.id=1 mesh.at=@",
    "remove_walkable id=1",
    "link id=1 from=@ to=@",
    "remove_link id=1",
    "reset",
    "client id=1|2 entity=4|5|6 relay=1",
    "revoke id=1|2",
};

/* The first subscription takes everything, so that the mirror is whole whatever others come. */
static const char *const opening_moves[] = {
    "material name=pane",
    "pain_type name=flash fade_per_s=0 effects.sight=0.5",
    "profile name=guard sight.half_angle_deg=180 sight.hysteresis_range_m=0 senses.radar.gain=1",
    "profile name=guard senses.scent.gain=1 sensors.near.radius_m=7 sensors.near.interval_s=0",
    "profile name=guard sensors.near.output=targets",
    "subscribe id=1",
};

enum {
    OBSERVERS = 3,
    ENTITIES = 6,
    FRAMES = 150,
    MOVES_IN_A_FRAME = 2,
    SEEDS = 8,
    SETTLING_S = 600 /* by then nothing is left of what was only sensed in passing */
};

/* What the game knows from events alone, by observer and target. */
struct mirrored_world {
    int state[OBSERVERS + 1][ENTITIES + 1], threat[OBSERVERS + 1][ENTITIES + 1];
    int senses[OBSERVERS + 1][ENTITIES + 1];
    int awareness[OBSERVERS + 1];
    uint64_t near[OBSERVERS + 1];
};

struct random_match {
    struct host_game game; /* first, so that `set_up` can find the match */
    uint64_t seed, random;
    struct test_daemon *daemon; /* NULL in the undisturbed match */
    bool is_down;
    double wall_height;
    bool exists[ENTITIES + 1];
    double at[ENTITIES + 1][3];
    struct mirrored_world mirror;
    size_t mirrored; /* how many events the mirror has had */
};

/* Found by the undisturbed match. */
static bool refused[FRAMES][MOVES_IN_A_FRAME];
static bool was_accepted[COUNT_OF(moves)];

static size_t draw(uint64_t *random, size_t count)
{
    if (count == 0)
        abort();
    *random += 0x9e3779b97f4a7c15U;
    return id_mix(*random) % count;
}

static void draw_place(uint64_t *random, double at[3])
{
    at[0] = (double)draw(random, 1600) / 100;
    at[1] = 0;
    at[2] = (double)draw(random, 1600) / 100;
}

/* --- Making moves --- */

static void set_field(percept_item *item, const char *name, char *choices, uint64_t *random,
                      uint64_t *id, double at[3])
{
    char *values[8];
    size_t count = 0;
    for (char *value; (value = strsep(&choices, "|"));)
        values[count++] = value;
    const char *value = values[draw(random, count)];
    char *end;
    double number = strtod(value, &end);
    if (strcmp(value, "O") == 0 || strcmp(value, "E") == 0) {
        number = (double)(1 + draw(random, *value == 'O' ? OBSERVERS : ENTITIES));
        percept_set_id(item, name, (uint64_t)number);
    } else if (strcmp(value, "@") == 0) {
        draw_place(random, at);
        percept_set_vectors(item, name, at, 1);
    } else if (*end == ',') {
        double y = strtod(end + 1, &end);
        percept_set_vector(item, name, number, y, strtod(end + 1, NULL));
    } else if (*end == '\0') {
        percept_set_number(item, name, number);
    } else if (strcmp(value, "-") != 0) {
        percept_set_text(item, name, value);
    }
    if (strcmp(name, "id") == 0)
        *id = (uint64_t)number;
}

static void make_move(struct random_match *match, const char *text, uint64_t random)
{
    char *words = arena_text(&match->game.arena, text);
    const char *verb = strsep(&words, " ");
    uint64_t id = 0;
    double at[3] = {NAN};
    if (strcmp(verb, "poses") == 0) {
        id = 1 + draw(&random, ENTITIES);
        draw_place(&random, match->at[id]);
        percept_host_poses(match->game.host, 1, &id, match->at[id], NULL, NULL);
        return;
    }
    percept_item *item = percept_host_item(match->game.host, verb);
    for (char *field; (field = strsep(&words, " "));) {
        const char *name = strsep(&field, "=");
        set_field(item, name, field, &random, &id, at);
    }
    if (strcmp(verb, "entity") == 0) {
        if (!isnan(at[0]) || !match->exists[id])
            memcpy(match->at[id], isnan(at[0]) ? (double[3]){0} : at, sizeof at);
        match->exists[id] = true;
    } else if (strcmp(verb, "remove") == 0) {
        match->exists[id] = false;
    } else if (strcmp(verb, "reset") == 0) {
        memset(match->exists, 0, sizeof match->exists);
        match->game.time_us = 0;
    }
}

static void upload_mesh(struct random_match *match)
{
    double top = match->wall_height;
    const double vertices[] = {0, 0, -5, 0, 0, 5, 0, top, 5, 0, top, -5};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    assert_ok(&match->game,
              percept_host_upload_triangles(match->game.host, 1, vertices, 4, indices, 2));
}

/* It says far less than a game should, so that the library has to repeat the rest. */
static void set_up(struct host_game *game)
{
    struct random_match *match = (struct random_match *)game;
    upload_mesh(match);
    for (uint64_t id = 1; id <= ENTITIES; id++)
        if (match->exists[id])
            percept_host_poses(game->host, 1, &id, match->at[id], NULL, NULL);
}

/* --- The mirror --- */

static uint64_t id_bits(const percept_event *event)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < event->id_count; i++)
        bits |= 1U << event->ids[i];
    return bits;
}

static int sense_bit(const char *name)
{
    static const char *const senses[] = {"sight", "hearing", "touch", "scent", "radar"};
    size_t index = 0;
    while (index < COUNT_OF(senses) && strcmp(senses[index], name) != 0)
        index++;
    return 1 << index;
}

static void follow(struct mirrored_world *world, const percept_event *event)
{
    uint64_t observer = event->observer, target = event->target;
    bool is_row = event->kind == PERCEPT_EVENT_BELIEF;
    if (event->kind == PERCEPT_EVENT_STATE || is_row)
        world->state[observer][target] = event->state % PERCEPT_STATE_EXPIRED;
    if (event->kind == PERCEPT_EVENT_THREAT || is_row)
        world->threat[observer][target] = event->threat;
    if (event->kind == PERCEPT_EVENT_AWARENESS)
        world->awareness[observer] = event->awareness;
    if (event->kind == PERCEPT_EVENT_SENSOR)
        world->near[observer] = id_bits(event);
    if (event->kind == PERCEPT_EVENT_SENSE && event->phase != PERCEPT_PHASE_INSTANT) {
        int bit = sense_bit(event->name);
        bool was_active = world->senses[observer][target] & bit;
        cr_assert_neq(was_active, event->phase == PERCEPT_PHASE_ACTIVE, "%s is unpaired",
                      event->name);
        world->senses[observer][target] ^= bit;
    }
}

static void update_mirror(struct random_match *match)
{
    for (; match->mirrored < match->game.events.count; match->mirrored++)
        if (match->game.events.items[match->mirrored].kind != PERCEPT_EVENT_BELIEF)
            follow(&match->mirror, &match->game.events.items[match->mirrored]);
}

static struct mirrored_world ask_world(struct host_game *game)
{
    size_t first = game->events.count;
    for (uint64_t id = 1; id <= OBSERVERS; id++) {
        percept_set_id(percept_host_query(game->host, "beliefs", id), "observer", id);
        percept_item *sensor = percept_host_query(game->host, "sensor", id);
        percept_set_id(sensor, "observer", id);
        percept_set_text(sensor, "key", "near");
    }
    game_settle(game);
    struct mirrored_world world = {0};
    for (size_t i = first; i < game->events.count; i++) {
        const percept_event *event = &game->events.items[i];
        follow(&world, event);
        if (event->kind == PERCEPT_EVENT_REPLY && event->is_list)
            world.near[event->id] = id_bits(event);
    }
    return world;
}

static void assert_mirror_is_true(struct random_match *match, int frame)
{
    update_mirror(match);
    const struct mirrored_world *told = &match->mirror, truth = ask_world(&match->game);
    for (int observer = 1; observer <= OBSERVERS; observer++) {
        const char *place =
            scratch_format("seed %d, frame %d, observer %d", (int)match->seed, frame, observer);
        cr_assert_arr_eq(told->state[observer], truth.state[observer], sizeof truth.state[0],
                         "%s: states", place);
        cr_assert_arr_eq(told->threat[observer], truth.threat[observer], sizeof truth.threat[0],
                         "%s: threat", place);
        cr_assert_eq(told->near[observer], truth.near[observer], "%s: sensor", place);
    }
}

/* --- Playing --- */

static void note_refusals(const struct host_game *game, size_t first, int frame, const size_t *made)
{
    for (size_t i = first; i < game->events.count; i++)
        if (game->events.items[i].kind == PERCEPT_EVENT_REFUSED)
            refused[frame][game->events.items[i].id] = true;
    for (size_t i = 0; i < MOVES_IN_A_FRAME; i++)
        was_accepted[made[i]] |= !refused[frame][i];
}

/* A crash loses the frame in flight, and may be followed by an outage of many frames. */
static void disturb(struct random_match *match, uint64_t *random, bool must_be_up)
{
    struct host_game *game = &match->game;
    if (match->is_down && (must_be_up || draw(random, 12) == 0)) {
        test_daemon_restart(match->daemon);
        game_settle(game);
        match->is_down = false;
    } else if (!match->is_down && !must_be_up && draw(random, 30) == 0) {
        test_daemon_kill(match->daemon);
        match->is_down = true;
    }
}

/* Each level starts with everyone in it. */
static void add_entities(struct random_match *match)
{
    for (int id = 1; id <= ENTITIES; id++) {
        const char *side = id <= OBSERVERS ? "team=1 profile=guard" : "team=2";
        make_move(match, scratch_format("entity id=%d at=@ %s", id, side),
                  match->random + (uint64_t)id);
    }
}

/* A reset is rare, so that most matches end with a long history. */
static size_t draw_move(struct random_match *match, size_t position)
{
    for (;;) {
        size_t move = draw(&match->random, COUNT_OF(moves));
        if (strcmp(moves[move], "reset") != 0 ||
            (position == MOVES_IN_A_FRAME - 1 && draw(&match->random, 6) == 0))
            return move;
    }
}

static void play_frame(struct random_match *match, int frame)
{
    struct host_game *game = &match->game;
    size_t made[MOVES_IN_A_FRAME], first = game->events.count;
    if (draw(&match->random, 40) == 0) {
        match->wall_height = 0.5 + (double)draw(&match->random, 3);
        upload_mesh(match);
        if (!match->is_down)
            game_settle(game);
    }
    for (size_t i = 0; i < MOVES_IN_A_FRAME; i++) {
        made[i] = draw_move(match, i);
        /* With no engine to refuse it, a bad item would replace a good one. */
        if (!match->is_down || !refused[frame][i])
            make_move(match, moves[made[i]], id_mix(match->random));
    }
    if (strcmp(moves[made[MOVES_IN_A_FRAME - 1]], "reset") == 0)
        add_entities(match);
    if (match->is_down) {
        percept_host_submit(game->host, game->time_us);
        percept_host_poll(game->host, 0);
        game->time_us += TICK_US;
        return;
    }
    game_step(game);
    if (!match->daemon)
        note_refusals(game, first, frame, made);
    assert_mirror_is_true(match, frame);
}

static void play(struct random_match *match, const char *address)
{
    struct host_game *game = &match->game;
    uint64_t crashes = ~match->seed;
    *game = game_create();
    game->set_up = set_up;
    game_option(game, "checkpoint_interval_s", 1 + (double)(match->seed % 3));
    game_connect(game, address, "match");
    match->random = id_mix(match->seed);
    match->wall_height = 3;
    upload_mesh(match);
    for (size_t i = 0; i < COUNT_OF(opening_moves); i++)
        make_move(match, opening_moves[i], 0);
    add_entities(match);
    game_step(game);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (match->daemon)
            disturb(match, &crashes, frame == FRAMES - 1);
        play_frame(match, frame);
    }
    for (int i = 0; i < 4; i++) {
        game->time_us += SETTLING_S * INT64_C(1000000) / 4;
        game_step(game);
    }
    assert_mirror_is_true(match, FRAMES);
}

/* Says in words what each observer sees and is sure of. */
static const char *describe(struct random_match *match, uint64_t observer, uint64_t target)
{
    percept_item *query = ask_pair(&match->game, "visible", 1, target);
    percept_set_id(query, "observer", observer);
    game_settle(&match->game);
    /* A relayed packet is sent again by the clock, so one may have come after the answer. */
    const percept_event *answer = &match->game.events.items[match->game.events.count - 1];
    while (answer->kind != PERCEPT_EVENT_REPLY && answer->kind != PERCEPT_EVENT_REFUSED)
        answer--;
    const struct mirrored_world *world = &match->mirror;
    return scratch_format("visible %a%s, senses %x, believed %d, near %x", answer->value,
                          answer->text, world->senses[observer][target],
                          world->state[observer][target] != PERCEPT_STATE_UNDETECTED,
                          (unsigned)world->near[observer]);
}

static void compare(uint64_t seed, struct test_daemon *daemon)
{
    struct random_match calm = {.seed = seed}, crashed = {.seed = seed, .daemon = daemon};
    memset(refused, 0, sizeof refused);
    play(&calm, daemon->host);
    const char *expected[OBSERVERS][ENTITIES];
    for (uint64_t pair = 0; pair < OBSERVERS * ENTITIES; pair++)
        expected[pair / ENTITIES][pair % ENTITIES] =
            describe(&calm, 1 + pair / ENTITIES, 1 + pair % ENTITIES);
    game_end(&calm.game);

    play(&crashed, daemon->host);
    for (uint64_t pair = 0; pair < OBSERVERS * ENTITIES; pair++) {
        int observer = (int)(1 + pair / ENTITIES), target = (int)(1 + pair % ENTITIES);
        const char *found = describe(&crashed, observer, target);
        cr_expect_str_eq(found, expected[observer - 1][target - 1],
                         "seed %d, %d of %d: %s; without crashes: %s", (int)seed, observer, target,
                         found, expected[observer - 1][target - 1]);
    }
    for (int observer = 1; observer <= OBSERVERS; observer++)
        cr_expect_eq(crashed.mirror.awareness[observer] > 0, calm.mirror.awareness[observer] > 0,
                     "seed %d: awareness of %d", (int)seed, observer);
    game_end(&crashed.game);
}

static void assert_covered(const char *verb)
{
    bool is_covered = false;
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        is_covered |= was_accepted[i] && strcspn(moves[i], " ") == strlen(verb) &&
                      strncmp(moves[i], verb, strlen(verb)) == 0;
    cr_expect(is_covered, "no \"%s\" item was accepted; add a line to `moves`", verb);
}

Test(any_match, crashes_change_nothing_that_lasts)
{
    const char *wanted = getenv("PERCEPT_SEEDS");
    struct test_daemon daemon = test_daemon_start(
        WORDS("--host-listen", scratch_format("unix:%s", scratch_path("daemon"))));
    for (uint64_t seed = 1; seed <= (wanted ? strtoull(wanted, NULL, 10) : SEEDS); seed++)
        compare(seed, &daemon);
    test_daemon_stop(&daemon);

    static struct catalog catalog;
    catalog_init(&catalog, NULL);
    for (size_t i = 0; i < catalog.verb_count; i++)
        assert_covered(catalog.verbs[i].name);
    assert_covered(client_schema.name);
    assert_covered(revoke_schema.name);
}
