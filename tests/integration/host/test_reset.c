/* A match's ordinary life: a new level, and a target that everyone forgets. */
#include "game.h"

#include <percept/client.h>

static percept_event last_state(struct host_game *game, uint64_t observer)
{
    percept_event last = {0};
    array_for(event, &game->events)
        if (event->kind == PERCEPT_EVENT_STATE && event->observer == observer)
            last = *event;
    return last;
}

static void add_guard(struct host_game *game, uint64_t id)
{
    percept_item *guard = percept_host_entity(game->host, id);
    percept_set_text(guard, "profile", "guard");
    percept_set_number(guard, "team", 1);
}

/* It names the profile but does not define it. */
static void start_second_level(struct host_game *game)
{
    percept_host_item(game->host, "reset");
    add_guard(game, GUARD);
    add_enemy(game, THIEF, 8, 0, 0);
    game->time_us = 0;
}

Test(reset, a_new_level_plays_as_a_new_world_would)
{
    struct host_game fresh = game_start("local:"), game = game_start("local:");
    game_steps(&fresh, 20);
    add_door(&game, 10);
    add_enemy(&game, 3, 2, 0, 0);
    game_steps(&game, 50);

    percept_host_item(game.host, "reset");
    percept_host_remove(game.host, 3);
    game.time_us = 0;
    game_step(&game);
    cr_assert_str_eq(sight_history(&game, 3), "+-");
    cr_assert_eq(last_state(&game, GUARD).state, PERCEPT_STATE_EXPIRED);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_AWARENESS).awareness, PERCEPT_AWARENESS_UNAWARE);
    assert_contains(refusal_of(&game, 1).text, "no such entity");

    size_t first = game.events.count;
    start_second_level(&game);
    game_steps(&game, 20);
    cr_assert_str_eq(transcript(&game, first), transcript(&fresh, 0));
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_REFUSED), 1);
    game_end(&fresh);
    game_end(&game);
}

Test(reset, a_player_keeps_its_token_and_its_meter_starts_again)
{
    struct host_game game = game_start("local:");
    percept_item *grant = percept_host_item(game.host, "client");
    percept_set_id(grant, "id", 7);
    percept_set_id(grant, "entity", THIEF);
    percept_client *client = percept_client_create(NULL, NULL);
    const char *token = scratch_format("%s", percept_host_token(game.host, grant));
    game_step(&game);
    percept_client_connect(client, "local:", token);
    for (int level = 0; level < 2; level++) {
        for (int i = 0; i < 30; i++) {
            game_step(&game);
            percept_client_poll(client, 0);
            if (i == 0)
                cr_assert_lt(percept_client_meter(client, GUARD, THIEF), 1, "level %d", level);
        }
        cr_assert_eq(percept_client_meter(client, GUARD, THIEF), 1, "level %d", level);
        start_second_level(&game);
    }
    percept_client_destroy(client);
    game_end(&game);
}

Test(reset, a_recording_with_one_replays_the_same)
{
    struct host_game game = game_create();
    percept_set_text(percept_host_options(game.host), "record_file", scratch_path("match.prec"));
    game_connect(&game, "local:", "match");
    add_guard_and_thief(&game);
    game_steps(&game, 10);
    start_second_level(&game);
    game_steps(&game, 10);
    game_end(&game);
    struct outcome outcome = RUN_PERCEPT("replay", scratch_path("match.prec"));
    cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
}

Test(forget, with_no_observer_every_one_forgets)
{
    struct host_game game = game_start("local:");
    add_guard(&game, 5);
    game_steps(&game, 20);
    move(&game, THIEF, -50, 0, 0);
    percept_set_id(percept_host_item(game.host, "forget"), "target", THIEF);
    game_step(&game);
    assert_nothing_refused(&game);
    cr_assert_eq(last_state(&game, GUARD).state, PERCEPT_STATE_EXPIRED);
    cr_assert_eq(last_state(&game, 5).state, PERCEPT_STATE_EXPIRED);
    game_end(&game);
}
