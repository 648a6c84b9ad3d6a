/* Saved games. */
#include "game.h"

static percept_event save(struct host_game *game)
{
    percept_host_query(game->host, "checkpoint", 1);
    return game_reply(game, 1);
}

static void restore(struct host_game *game, percept_event saved)
{
    assert_ok(game, percept_host_restore(game->host, saved.bytes, saved.byte_count));
    game_settle(game);
    assert_nothing_refused(game);
    cr_assert_eq(last_event(game, PERCEPT_EVENT_RESTORED).time_us, saved.time_us);
    game->time_us = saved.time_us + TICK_US;
}

static void walk(struct host_game *game, int frames)
{
    while (frames-- > 0) {
        add_walkers(game);
        game_step(game);
    }
}

Test(checkpoints, in_a_new_daemon_one_gives_the_events_of_the_unbroken_run)
{
    struct test_daemon first = test_daemon_start(NULL), second = test_daemon_start(NULL);
    struct host_game unbroken = game_start(first.host), loaded = game_create();
    upload_wall(&unbroken, 7);
    place_mesh(&unbroken, 10, 7, 5, 0, 1);
    walk(&unbroken, 25);
    percept_event saved = save(&unbroken);
    size_t saved_at = unbroken.events.count;
    walk(&unbroken, 50);

    game_connect(&loaded, second.host, "another");
    upload_wall(&loaded, 7);
    restore(&loaded, saved);
    size_t loaded_at = loaded.events.count;
    walk(&loaded, 50);

    cr_assert_gt(unbroken.events.count - saved_at, 100);
    cr_assert_str_eq(transcript(&loaded, loaded_at), transcript(&unbroken, saved_at));
    assert_walkers_paired(&loaded);
    game_end(&unbroken);
    game_end(&loaded);
    test_daemon_stop(&first);
    test_daemon_stop(&second);
}

Test(checkpoints, restoring_sets_time_back_and_keeps_senses_paired)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    add_enemy(&game, 3, -8, 0, 0);
    add_enemy(&game, 4, 8, 0, 2);
    game_steps(&game, 3);
    percept_event saved = save(&game);
    percept_host_remove(game.host, THIEF);
    move(&game, 3, 8, 0, -2);
    game_steps(&game, 10);

    restore(&game, saved);
    cr_assert_str_eq(sight_history(&game, THIEF), "+-+");
    cr_assert_str_eq(sight_history(&game, 3), "+-");
    cr_assert_str_eq(sight_history(&game, 4), "+");
    game_step(&game);

    /* The saved game is now what recovery goes back to, and the removal is undone with it. */
    game.set_up = add_walkers;
    game_lose_daemon(&game, &daemon);
    game_step(&game);
    cr_assert_lt(last_event(&game, PERCEPT_EVENT_RESTORED).time_us, 5 * TICK_US);
    cr_assert(game_sees(&game, THIEF));
    cr_assert_str_eq(sight_history(&game, THIEF), "+-+");
    assert_nothing_refused(&game);
    game_end(&game);
    test_daemon_stop(&daemon);
}

enum {
    CROWD = 600
};

/* Puts each of the crowd in front of the guard or behind it, as the seed has it. */
static bool is_in_front(uint32_t seed, uint32_t index)
{
    return ((seed + 1) * (index + 7) * 2654435761U >> 16) % 3 != 0;
}

static void scatter(struct host_game *game, uint32_t seed)
{
    for (uint32_t i = 0; i < CROWD; i++)
        add_enemy(game, 1000 + i, is_in_front(seed, i) ? 8 : -8, 0, 0);
    game_step(game);
}

Test(checkpoints, after_a_restore_the_game_knows_exactly_the_saved_senses_of_a_crowd)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    for (uint32_t seed = 0; seed < 9; seed += 3) {
        scatter(&game, seed);
        percept_event saved = save(&game);
        scatter(&game, seed + 1);
        scatter(&game, seed + 2);
        restore(&game, saved);
        for (uint32_t i = 0; i < CROWD; i++) {
            const char *history = sight_history(&game, 1000 + i);
            if (strstr(history, "++") || strstr(history, "--") ||
                strlen(history) % 2 != is_in_front(seed, i))
                cr_assert_fail("seed %u, entity %u: %s", seed, 1000 + i, history);
        }
    }
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(checkpoints, a_damaged_one_changes_nothing)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game walled = game_start(daemon.host), game = game_create();
    upload_wall(&walled, 7);
    place_mesh(&walled, 10, 7, 5, 0, 0);
    game_step(&walled);
    percept_event saved = save(&walled);

    game_connect(&game, daemon.host, "another");
    add_guard_and_thief(&game);
    game_step(&game);
    upload_wall(&game, 7);
    assert_ok(&game, percept_host_restore(game.host, saved.bytes, saved.byte_count - 1));
    ((unsigned char *)saved.bytes)[saved.byte_count / 2] ^= 1;
    assert_ok(&game, percept_host_restore(game.host, saved.bytes, saved.byte_count));
    assert_status(&game, percept_host_restore(game.host, saved.bytes, 0), PERCEPT_INVALID);
    game_step(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_REFUSED), 2);
    cr_assert_str_eq(last_event(&game, PERCEPT_EVENT_REFUSED).name, "restore");
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 0);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    game_end(&walled);
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(checkpoints, need_no_upload_of_a_released_mesh_that_is_still_placed)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    upload_wall(&game, 7);
    place_mesh(&game, 10, 7, 5, 0, 0);
    game_step(&game);
    assert_ok(&game, percept_host_release_mesh(game.host, 7));
    game_steps(&game, 3);
    restore(&game, save(&game));
    game_steps(&game, 6);
    cr_assert(!game_sees(&game, THIEF));
    game_end(&game);
    test_daemon_stop(&daemon);
}
