/* A slow host, a slow daemon or a broken connection: nothing is dropped, and nothing repeats. */
#include "game.h"
#include "proxy.h"

#include <sys/wait.h>

enum {
    FRAMES = 60
};

/* The walkers' match as an orderly host sees it. */
static const char *undisturbed(const struct test_daemon *daemon)
{
    struct host_game game = game_create();
    game_connect(&game, daemon->host, "undisturbed");
    add_guard_and_thief(&game);
    for (int i = 0; i < FRAMES; i++) {
        add_walkers(&game);
        game_step(&game);
    }
    assert_walkers_paired(&game);
    const char *events = scratch_format("%s", transcript(&game, 0));
    game_end(&game);
    return events;
}

/* Plays the rest of it, polling only when it must. Gives how often the first refusal was `kind`. */
static int rush(struct host_game *game, percept_status kind)
{
    int count = 0;
    for (; game->time_us < FRAMES * TICK_US; game->time_us += TICK_US) {
        add_walkers(game);
        percept_status status = percept_host_submit(game->host, game->time_us);
        if (status == PERCEPT_OK)
            continue;
        count += status == kind;
        game_settle(game);
        assert_ok(game, percept_host_submit(game->host, game->time_us));
    }
    game_settle(game);
    return count;
}

static void freeze(const struct test_daemon *daemon)
{
    cr_assert_eq(kill(daemon->process.pid, SIGSTOP), 0);
    cr_assert_eq(waitpid(daemon->process.pid, NULL, WUNTRACED), daemon->process.pid);
}

static void thaw(const struct test_daemon *daemon)
{
    cr_assert_eq(kill(daemon->process.pid, SIGCONT), 0);
}

static struct test_daemon start_narrow_daemon(void)
{
    const char *config =
        scratch_write("config.yaml", "limits: {requests_in_flight: 4, message_bytes: 1048576}\n");
    return test_daemon_start(WORDS("--config", config, "--host-listen",
                                   scratch_format("unix:%s", scratch_path("daemon"))));
}

static void finish(struct host_game *game, struct test_daemon *daemon)
{
    cr_assert_str_eq(transcript(game, 0), undisturbed(daemon));
    cr_assert_eq(count_events(game, PERCEPT_EVENT_WORLD_LOST), 0);
    assert_nothing_refused(game);
    game_end(game);
    test_daemon_stop(daemon);
}

Test(backlog, a_host_that_does_not_poll_is_told_busy_and_loses_nothing)
{
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = game_start(daemon.host);
    cr_assert_eq(rush(&game, PERCEPT_BUSY), FRAMES / 4 - 1);
    finish(&game, &daemon);
}

Test(backlog, a_host_that_takes_no_events_is_told_busy_until_it_does)
{
    enum {
        EVENTS = 300000
    };
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = game_start(daemon.host);
    /* The library refuses these itself, which is the quickest way to 64 MiB of events. */
    for (uint64_t request = 0; request < EVENTS; request++)
        percept_host_query(game.host, NULL, request);
    assert_status(&game, percept_host_submit(game.host, 0), PERCEPT_BUSY);
    uint64_t taken = 0;
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(game.host, &event) && event.id == taken)
        taken++;
    cr_assert_eq(taken, EVENTS);
    rush(&game, PERCEPT_BUSY);
    finish(&game, &daemon);
}

Test(backlog, a_connection_that_keeps_breaking_leaves_no_gap_and_no_repeat)
{
    struct test_daemon daemon = start_narrow_daemon();
    struct host_proxy proxy;
    proxy_start(&proxy, daemon.host, 6000);
    struct host_game game = game_create();
    game_option(&game, "checkpoint_interval_s", 0);
    game_connect(&game, proxy.address, "match");
    add_guard_and_thief(&game);
    rush(&game, PERCEPT_BUSY);
    cr_assert_geq(proxy.cuts, 5);
    proxy_stop(&proxy);
    array_free(&proxy.sent);
    finish(&game, &daemon);
}

static struct host_game start_with_frame_in_flight(struct test_daemon *daemon,
                                                   double hang_timeout_s)
{
    struct host_game game = game_create();
    game_option(&game, "hang_timeout_s", hang_timeout_s);
    game_connect(&game, daemon->host, "match");
    add_guard_and_thief(&game);
    add_walkers(&game);
    freeze(daemon);
    assert_ok(&game, percept_host_submit(game.host, 0));
    game.time_us = TICK_US;
    return game;
}

Test(backlog, a_hung_daemon_is_reported_and_resumed_when_it_wakes)
{
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = start_with_frame_in_flight(&daemon, 0.5);
    assert_status(&game, percept_host_poll(game.host, PATIENCE_MS), PERCEPT_DISCONNECTED);
    assert_contains(percept_host_error(game.host), "hang_timeout_s");
    assert_status(&game, percept_host_poll(game.host, 50), PERCEPT_DISCONNECTED);
    thaw(&daemon);
    rush(&game, PERCEPT_DISCONNECTED);
    finish(&game, &daemon);
}

Test(backlog, a_game_that_never_waits_in_poll_still_finds_a_hang)
{
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = start_with_frame_in_flight(&daemon, 0.5);
    percept_status status = PERCEPT_TIMEOUT;
    for (int tick = 0; tick < 60 && status == PERCEPT_TIMEOUT; tick++) {
        sleep_ms(10);
        status = percept_host_poll(game.host, 0);
    }
    assert_status(&game, status, PERCEPT_DISCONNECTED);
    thaw(&daemon);
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(backlog, time_at_a_breakpoint_is_not_the_daemons_silence)
{
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = start_with_frame_in_flight(&daemon, 0.5);
    assert_status(&game, percept_host_poll(game.host, 0), PERCEPT_TIMEOUT);
    sleep_ms(1000);
    assert_status(&game, percept_host_poll(game.host, 0), PERCEPT_TIMEOUT);
    thaw(&daemon);
    rush(&game, PERCEPT_BUSY);
    finish(&game, &daemon);
}

Test(backlog, a_removal_does_not_overtake_the_damage_of_an_earlier_tick)
{
    enum {
        GRENADE = 3
    };
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = game_start(daemon.host);
    add_enemy(&game, GRENADE, -8, 0, 0);
    while (percept_host_submit(game.host, 0) == PERCEPT_OK)
        continue;
    percept_host_damage(game.host, GUARD, GRENADE, 10);
    assert_status(&game, percept_host_submit(game.host, TICK_US), PERCEPT_BUSY);
    move(&game, THIEF, 9, 0, 0);
    percept_host_remove(game.host, GRENADE);
    game_settle(&game);
    game.time_us = 2 * TICK_US;
    game_step(&game);

    assert_nothing_refused(&game);
    percept_event hit = last_event(&game, PERCEPT_EVENT_SENSE);
    cr_assert_str_eq(hit.name, "damage");
    cr_assert_eq(hit.target, GRENADE);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_STATE).state, PERCEPT_STATE_EXPIRED);
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(backlog, a_frame_that_stays_open_for_long_arrives_whole)
{
    enum {
        CROWD = 1000,
        TICKS = 200,
        SOUNDS = 150
    };
    static uint64_t ids[CROWD];
    static double at[CROWD][3];
    struct test_daemon daemon = start_narrow_daemon();
    struct host_game game = game_start(daemon.host);
    for (size_t i = 0; i < CROWD; i++)
        add_enemy(&game, ids[i] = 1000 + i, at[i][0] = -50, 0, 0);
    while (percept_host_submit(game.host, 0) == PERCEPT_OK)
        continue;

    /* The poses would make 6 MB, and the sounds do make more than a message holds. */
    for (int tick = 0; tick < TICKS; tick++) {
        at[0][0] = 0.05 * (tick + 1);
        percept_host_poses(game.host, CROWD, ids, at[0], NULL, NULL);
        for (int i = 0; i < SOUNDS; i++)
            percept_host_sound(game.host, THIEF, i == 0 ? 60 : 1);
        assert_status(&game, percept_host_submit(game.host, TICK_US), PERCEPT_BUSY);
    }
    percept_host_remove(game.host, 404);
    game_settle(&game);
    game.time_us = TICK_US;
    game_step(&game);

    size_t heard = 0;
    array_for(event, &game.events) {
        heard += strcmp(event->name, "hearing") == 0;
        if (event->kind == PERCEPT_EVENT_SENSE && event->target == ids[0])
            cr_assert_eq(event->position[0], at[0][0]);
    }
    cr_assert_eq(heard, TICKS);
    cr_assert_str_eq(sight_history(&game, ids[0]), "+");
    assert_contains(refusal_of(&game, TICKS * (1 + SOUNDS)).text, "404");
    game_end(&game);
    test_daemon_stop(&daemon);
}
