#include "game.h"

#include <inttypes.h>
#include <stdio.h>

struct host_game game_create(void)
{
    struct host_game game = {.host = percept_host_create(), .set_up = add_guard_and_thief};
    cr_assert(game.host);
    game_option(&game, "hang_timeout_s", PATIENCE_MS / 1000.0);
    return game;
}

void game_option(struct host_game *game, const char *name, double value)
{
    percept_set_number(percept_host_options(game->host), name, value);
}

void game_connect(struct host_game *game, const char *address, const char *world)
{
    assert_ok(game, percept_host_connect(game->host, address, world, PATIENCE_MS));
}

struct host_game game_start(const char *address)
{
    struct host_game game = game_create();
    game_connect(&game, address, "match");
    add_guard_and_thief(&game);
    return game;
}

void game_end(struct host_game *game)
{
    percept_host_destroy(game->host);
    array_free(&game->events);
    arena_free(&game->arena);
}

void add_guard_and_thief(struct host_game *game)
{
    percept_item *profile = percept_host_profile(game->host, "guard");
    percept_set_number(profile, "sight.range_m", 20);
    percept_set_number(profile, "sight.distance_falloff", 0);
    percept_set_number(profile, "sight.angle_falloff", 0);
    percept_set_number(profile, "sight.interval_s", 0);
    percept_set_number(profile, "replication.enabled", 1);

    percept_item *guard = percept_host_entity(game->host, GUARD);
    percept_set_text(guard, "name", "warden");
    percept_set_text(guard, "profile", "guard");
    percept_set_number(guard, "team", 1);
    percept_set_text(add_enemy(game, THIEF, 8, 0, 0), "name", "thief");
}

percept_item *add_enemy(struct host_game *game, uint64_t id, double x, double y, double z)
{
    percept_item *enemy = percept_host_entity(game->host, id);
    percept_set_number(enemy, "team", 2);
    percept_set_vector(enemy, "at", x, y, z);
    return enemy;
}

percept_item *add_door(struct host_game *game, uint64_t id)
{
    percept_item *door = percept_host_occluder(game->host, id);
    percept_set_text(door, "name", "cell_door");
    percept_set_vector(door, "box.center", 5, 1.25, 0);
    percept_set_vector(door, "box.size", 0.1, 2.5, 2);
    return door;
}

void move(struct host_game *game, uint64_t id, double x, double y, double z)
{
    percept_host_poses(game->host, 1, &id, (const double[]){x, y, z}, NULL, NULL);
}

percept_item *ask_pair(struct host_game *game, const char *verb, uint64_t request, uint64_t target)
{
    percept_item *query = percept_host_query(game->host, verb, request);
    percept_set_id(query, "observer", GUARD);
    percept_set_id(query, "target", target);
    return query;
}

static const void *keep(struct host_game *game, const void *values, size_t count, size_t size)
{
    return count > 0 ? arena_copy(&game->arena, values, count, size) : NULL;
}

void game_take_events(struct host_game *game)
{
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(game->host, &event)) {
        event.name = arena_text(&game->arena, event.name);
        event.text = arena_text(&game->arena, event.text);
        event.ids = keep(game, event.ids, event.id_count, sizeof *event.ids);
        event.numbers = keep(game, event.numbers, event.number_count, sizeof *event.numbers);
        event.bytes = keep(game, event.bytes, event.byte_count, 1);
        const char **tags = arena_alloc(&game->arena, event.tag_count + 1, sizeof *tags);
        for (size_t i = 0; i < event.tag_count; i++)
            tags[i] = arena_text(&game->arena, event.tags[i]);
        event.tags = tags;
        array_push(&game->events, event);
        if (event.kind == PERCEPT_EVENT_WORLD_LOST)
            game->set_up(game);
    }
}

void game_settle(struct host_game *game)
{
    int64_t deadline_ms = now_ms() + PATIENCE_MS;
    percept_status status;
    do
        status = percept_host_poll(game->host, PATIENCE_MS);
    while (status == PERCEPT_DISCONNECTED && now_ms() < deadline_ms);
    assert_ok(game, status);
    game_take_events(game);
}

void game_step(struct host_game *game)
{
    assert_ok(game, percept_host_submit(game->host, game->time_us));
    game->time_us += TICK_US;
    game_settle(game);
}

void game_steps(struct host_game *game, int count)
{
    while (count-- > 0)
        game_step(game);
}

percept_event game_reply(struct host_game *game, uint64_t request)
{
    game_settle(game);
    for (size_t i = game->events.count; i-- > 0;)
        if (game->events.items[i].kind == PERCEPT_EVENT_REPLY &&
            game->events.items[i].id == request)
            return game->events.items[i];
    cr_assert_fail("request %" PRIu64 " was refused: %s", request, refusal_of(game, request).text);
    return (percept_event){0};
}

bool game_sees(struct host_game *game, uint64_t target)
{
    uint64_t request = 1000000 + game->events.count;
    ask_pair(game, "visible", request, target);
    return game_reply(game, request).value > 0;
}

void game_lose_daemon(struct host_game *game, struct test_daemon *daemon)
{
    size_t losses = count_events(game, PERCEPT_EVENT_WORLD_LOST);
    test_daemon_kill(daemon);
    assert_status(game, percept_host_poll(game->host, PATIENCE_MS), PERCEPT_DISCONNECTED);
    test_daemon_restart(daemon);
    game_settle(game);
    cr_assert_eq(count_events(game, PERCEPT_EVENT_WORLD_LOST), losses + 1);
}

size_t count_events(const struct host_game *game, percept_event_kind kind)
{
    size_t count = 0;
    array_for(event, &game->events)
        count += event->kind == kind;
    return count;
}

percept_event last_event(const struct host_game *game, percept_event_kind kind)
{
    for (size_t i = game->events.count; i-- > 0;)
        if (game->events.items[i].kind == kind)
            return game->events.items[i];
    cr_assert_fail("no event of kind %d came", kind);
    return (percept_event){.text = "", .name = ""};
}

percept_event refusal_of(const struct host_game *game, uint64_t id)
{
    for (size_t i = game->events.count; i-- > 0;)
        if (game->events.items[i].kind == PERCEPT_EVENT_REFUSED && game->events.items[i].id == id)
            return game->events.items[i];
    cr_assert_fail("%" PRIu64 " was not refused", id);
    return (percept_event){.text = "", .name = ""};
}

void assert_nothing_refused(const struct host_game *game)
{
    array_for(event, &game->events)
        if (event->kind == PERCEPT_EVENT_REFUSED)
            cr_assert_fail("refused: %s", event->text);
}

const char *sight_history(struct host_game *game, uint64_t target)
{
    char *history = arena_alloc(&game->arena, game->events.count + 1, 1), *end = history;
    array_for(event, &game->events)
        if (event->kind == PERCEPT_EVENT_SENSE && event->observer == GUARD &&
            event->target == target && strcmp(event->name, "sight") == 0)
            *end++ = event->phase == PERCEPT_PHASE_ACTIVE ? '+' : '-';
    *end = '\0';
    return history;
}

const char *transcript(struct host_game *game, size_t first)
{
    ARRAY(char) text = {0};
    for (size_t i = first; i < game->events.count; i++) {
        const percept_event *event = &game->events.items[i];
        if (event->kind > PERCEPT_EVENT_SENSOR)
            continue;
        char line[512];
        int length = snprintf(
            line, sizeof line, "%" PRId64 " %d %" PRIu64 ">%" PRIu64 " %s %d%d%d%d%d %a %a %a %a\n",
            event->time_us, event->kind, event->observer, event->target, event->name, event->phase,
            event->reason, event->state, event->threat, event->awareness, event->value,
            event->position[0], event->position[1], event->position[2]);
        array_append(&text, line, (size_t)length);
    }
    array_push(&text, '\0');
    const char *kept = arena_text(&game->arena, text.items);
    array_free(&text);
    return kept;
}

void upload_wall(struct host_game *game, uint64_t mesh)
{
    static const double vertices[] = {0, 0, -2, 0, 0, 2, 0, 3, 2, 0, 3, -2};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    assert_ok(game, percept_host_upload_triangles(game->host, mesh, vertices, 4, indices, 2));
}

void place_mesh(struct host_game *game, uint64_t occluder, uint64_t mesh, double x, double y,
                double z)
{
    percept_item *item = percept_host_occluder(game->host, occluder);
    percept_set_id(item, "mesh.id", mesh);
    percept_set_vector(item, "mesh.at", x, y, z);
}

void add_walkers(struct host_game *game)
{
    int64_t tick = game->time_us / TICK_US;
    for (int i = 0; i < WALKERS; i++) {
        int64_t along = (tick * (1 + i % 3) + 5 * i) % 40;
        add_enemy(game, FIRST_WALKER + i, 9 + 0.25 * i, 0, (double)along - 20);
    }
    if (tick % 7 == 3)
        percept_host_sound(game->host, FIRST_WALKER + tick % WALKERS, 75);
}

void assert_walkers_paired(struct host_game *game)
{
    for (uint64_t id = FIRST_WALKER; id < FIRST_WALKER + WALKERS; id++) {
        const char *history = sight_history(game, id);
        cr_assert(history[0] == '+' && !strstr(history, "++") && !strstr(history, "--"),
                  "walker %" PRIu64 ": %s", id, history);
    }
}
