/* A lost world: mostly by kill -9, and a new daemon. */
#include "game.h"
#include "proxy.h"

#include <percept/client.h>

static struct test_daemon daemon_under_test;
static struct host_game game;

static void start(double checkpoint_interval_s)
{
    daemon_under_test = test_daemon_start(WORDS("--secret-file", scratch_write("secret", SECRET)));
    game = game_create();
    percept_set_text(percept_host_options(game.host), "secret", SECRET);
    game_option(&game, "checkpoint_interval_s", checkpoint_interval_s);
    game_connect(&game, daemon_under_test.host, "match");
    add_guard_and_thief(&game);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(recovery, .fini = finish);

static void crash(void)
{
    game_lose_daemon(&game, &daemon_under_test);
    game_step(&game);
}

static percept_event belief_about(uint64_t target)
{
    size_t first = game.events.count;
    percept_set_id(percept_host_query(game.host, "beliefs", 1), "observer", GUARD);
    game_reply(&game, 1);
    for (size_t i = first; i < game.events.count; i++)
        if (game.events.items[i].kind == PERCEPT_EVENT_BELIEF &&
            game.events.items[i].target == target)
            return game.events.items[i];
    return (percept_event){.state = PERCEPT_STATE_UNDETECTED};
}

static void set_up_with_wall(struct host_game *self)
{
    add_guard_and_thief(self);
    upload_wall(self, 7);
    place_mesh(self, 10, 7, 5, 0, 6);
}

Test(recovery, beliefs_are_no_older_than_the_last_checkpoint)
{
    start(1);
    game.set_up = set_up_with_wall;
    set_up_with_wall(&game);
    game_steps(&game, 25);
    double before = belief_about(THIEF).value;
    crash();
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_RESTORED).time_us, 2000000);
    cr_assert_eq(belief_about(THIEF).state, PERCEPT_STATE_TRACKED);
    cr_assert_gt(belief_about(THIEF).value, before);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    assert_nothing_refused(&game);
}

Test(recovery, senses_that_changed_since_the_checkpoint_stay_paired)
{
    enum {
        HID = 3,
        APPEARED = 4,
        ARRIVED = 5
    };
    start(100);
    add_enemy(&game, HID, 8, 0, 2);
    add_enemy(&game, APPEARED, -8, 0, 0);
    game_step(&game);
    move(&game, HID, -8, 0, 2);
    move(&game, APPEARED, 8, 0, -2);
    add_enemy(&game, ARRIVED, 8, 0, 3);
    game_steps(&game, 2);

    game_lose_daemon(&game, &daemon_under_test);
    move(&game, HID, -8, 0, 2);
    move(&game, APPEARED, 8, 0, -2);
    game_steps(&game, 2);
    cr_assert_str_eq(sight_history(&game, HID), "+-");
    cr_assert_str_eq(sight_history(&game, APPEARED), "+");
    cr_assert_str_eq(sight_history(&game, ARRIVED), "+", "the journal brings it back");
    move(&game, APPEARED, -8, 0, 0);
    game_step(&game);
    cr_assert_str_eq(sight_history(&game, APPEARED), "+-");
}

Test(recovery, events_stay_paired_through_crash_after_crash)
{
    start(0.7);
    for (int frame = 0; frame < 90; frame++) {
        if (frame % 19 == 18 || frame == 38)
            game_lose_daemon(&game, &daemon_under_test);
        add_walkers(&game);
        game_step(&game);
        for (uint64_t id = FIRST_WALKER; frame % 19 == 18 && id < FIRST_WALKER + WALKERS; id++) {
            bool told = strlen(sight_history(&game, id)) % 2;
            cr_assert_eq(told, belief_about(id).seen, "walker %d in frame %d", (int)id, frame);
        }
    }
    assert_walkers_paired(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 5);
    assert_nothing_refused(&game);
}

Test(recovery, what_was_removed_since_the_checkpoint_does_not_come_back)
{
    start(100);
    add_enemy(&game, 3, 8, 0, 4);
    add_door(&game, 10);
    game_step(&game);
    percept_host_remove(game.host, 3);
    percept_set_id(percept_host_item(game.host, "remove_occluder"), "id", 10);
    add_enemy(&game, 4, 8, 0, -4);
    game_step(&game);
    percept_host_remove(game.host, 4);
    game_step(&game);

    for (int i = 0; i < 2; i++) {
        crash();
        assert_nothing_refused(&game);
        cr_assert(game_sees(&game, THIEF));
    }
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 2);
    cr_assert_str_eq(sight_history(&game, 3), "+-");
    ask_pair(&game, "visible", 9, 3);
    game_settle(&game);
    assert_contains(refusal_of(&game, 9).text, "no such entity");
}

Test(recovery, without_a_checkpoint_the_world_starts_afresh)
{
    start(0);
    add_enemy(&game, 3, 8, 0, 4);
    game_steps(&game, 12);
    move(&game, THIEF, 9, 0, 0); /* ahead of the set-up in the open frame */
    crash();
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 0);
    cr_assert_eq(belief_about(THIEF).state, PERCEPT_STATE_UNDETECTED);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    cr_assert_str_eq(sight_history(&game, 3), "+-");
    assert_nothing_refused(&game);
}

Test(recovery, a_checkpoint_whose_mesh_is_not_uploaded_is_restored_with_a_warning)
{
    start(100);
    set_up_with_wall(&game);
    add_enemy(&game, 3, 8, 0, -4);
    game_steps(&game, 2);
    crash();
    assert_nothing_refused(&game);
    cr_assert_str_eq(last_event(&game, PERCEPT_EVENT_WARNING).name, "restore");
    cr_assert(game_sees(&game, THIEF));
    cr_assert_str_eq(sight_history(&game, 3), "+");
}

Test(recovery, a_query_in_flight_is_refused_and_an_open_frame_is_kept)
{
    start(100);
    game_steps(&game, 2);
    test_daemon_kill(&daemon_under_test);
    ask_pair(&game, "visible", 9, THIEF);
    assert_ok(&game, percept_host_submit(game.host, game.time_us));
    assert_status(&game, percept_host_poll(game.host, PATIENCE_MS), PERCEPT_DISCONNECTED);
    assert_contains(percept_host_error(game.host), daemon_under_test.host);
    add_enemy(&game, 3, 8, 0, 4);
    assert_status(&game, percept_host_submit(game.host, game.time_us), PERCEPT_DISCONNECTED);

    test_daemon_restart(&daemon_under_test);
    assert_ok(&game, percept_host_poll(game.host, PATIENCE_MS));
    /* The set-up has yet to run, so the frame must not go. */
    assert_status(&game, percept_host_submit(game.host, game.time_us), PERCEPT_BUSY);
    game_take_events(&game);
    cr_assert_str_eq(refusal_of(&game, 9).name, "visible");
    game_step(&game);
    cr_assert_str_eq(sight_history(&game, 3), "+");
}

Test(recovery, a_world_that_expired_while_its_host_was_cut_off_is_restored_too)
{
    daemon_under_test = test_daemon_start(
        WORDS("--config", scratch_write("config.yaml", "limits: {hostless_s: 0}\n"),
              "--host-listen", scratch_format("unix:%s", scratch_path("daemon"))));
    struct host_proxy proxy;
    proxy_start(&proxy, daemon_under_test.host, 1 << 20);
    game = game_start(proxy.address);
    game_steps(&game, 3);
    proxy_stop(&proxy);
    array_free(&proxy.sent);
    process_await(&daemon_under_test.process, daemon_under_test.process.err_path, "ending");

    proxy_start(&proxy, daemon_under_test.host, 1 << 20);
    game_settle(&game);
    game_step(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 1);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    proxy_stop(&proxy);
    array_free(&proxy.sent);
}

static const char *grant(uint64_t client, uint64_t entity)
{
    percept_item *item = percept_host_item(game.host, "client");
    percept_set_id(item, "id", client);
    percept_set_id(item, "entity", entity);
    const char *token = percept_host_token(game.host, item);
    cr_assert(token, "%s", percept_host_error(game.host));
    return scratch_format("%s", token);
}

/* Whether the token gets as far as a meter for that entity. */
static bool is_served(const char *token, uint64_t entity)
{
    percept_client *client = percept_client_create(NULL, NULL);
    percept_status status = percept_client_connect(client, daemon_under_test.client, token);
    int64_t deadline_ms = now_ms() + PATIENCE_MS;
    while (status != PERCEPT_DENIED && percept_client_meter(client, GUARD, entity) == 0) {
        cr_assert_lt(now_ms(), deadline_ms, "%s", percept_client_error(client));
        game_step(&game);
        status = percept_client_poll(client, 10);
    }
    percept_client_destroy(client);
    return status != PERCEPT_DENIED;
}

static void check_tokens_across_a_crash(double checkpoint_interval_s)
{
    enum {
        RESPAWNED = 3
    };
    start(checkpoint_interval_s);
    add_enemy(&game, RESPAWNED, 8, 0, 2);
    game_step(&game);
    const char *kept = grant(21, THIEF), *revoked = grant(22, THIEF), *ended = grant(23, RESPAWNED);
    const char *replaced = grant(24, THIEF);
    game_steps(&game, 3);

    /* The daemon never sees these frames, so only the library can know of them. */
    test_daemon_kill(&daemon_under_test);
    percept_set_id(percept_host_item(game.host, "revoke"), "id", 22);
    percept_set_id(percept_host_item(game.host, "revoke"), "id", 24);
    percept_host_remove(game.host, RESPAWNED);
    assert_ok(&game, percept_host_submit(game.host, game.time_us));
    add_enemy(&game, RESPAWNED, 8, 0, 2);
    const char *replacement = grant(24, THIEF), *respawned = grant(25, RESPAWNED);
    const char *refreshed = grant(24, THIEF);
    assert_ok(&game, percept_host_submit(game.host, game.time_us));

    test_daemon_restart(&daemon_under_test);
    for (int i = 0; i < 2; i++) {
        if (i > 0)
            game_lose_daemon(&game, &daemon_under_test);
        game_settle(&game);
        add_enemy(&game, RESPAWNED, 8, 0, 2);
        game_step(&game);
        cr_assert(is_served(kept, THIEF));
        cr_assert_not(is_served(revoked, THIEF));
        cr_assert_not(is_served(ended, RESPAWNED));
        cr_assert_not(is_served(replaced, THIEF));
        cr_assert(is_served(replacement, THIEF) && is_served(refreshed, THIEF));
        cr_assert(is_served(respawned, RESPAWNED));
    }
}

Test(recovery, tokens_and_revocations_survive_with_a_checkpoint)
{
    check_tokens_across_a_crash(0.1);
}

Test(recovery, tokens_and_revocations_survive_without_one)
{
    check_tokens_across_a_crash(0);
}
