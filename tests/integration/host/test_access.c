/* Connecting: addresses, worlds and the secret. */
#include "game.h"
#include "proto/host_link/keys.h"
#include "proxy.h"

static void assert_connect_fails(const char *address, const char *world, const char *option,
                                 const char *value, percept_status expected, const char *cause)
{
    struct host_game game = game_create();
    if (option)
        percept_set_text(percept_host_options(game.host), option, value);
    assert_status(&game, percept_host_connect(game.host, address, world, PATIENCE_MS), expected);
    assert_contains(percept_host_error(game.host), cause);
    assert_status(&game, percept_host_submit(game.host, 0), expected);
    game_end(&game);
}

static const char *socket_address(void)
{
    return scratch_format("unix:%s", scratch_path("daemon"));
}

Test(access, a_guard_sees_a_thief_over_tcp_and_over_a_unix_socket)
{
    const char *addresses[] = {"127.0.0.1:0", socket_address()};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        struct test_daemon daemon = test_daemon_start(WORDS("--host-listen", addresses[i]));
        struct host_game game = game_start(daemon.host);
        game_steps(&game, 11);
        cr_assert_str_eq(sight_history(&game, THIEF), "+");
        percept_event tracked = last_event(&game, PERCEPT_EVENT_STATE);
        cr_assert_eq(tracked.state, PERCEPT_STATE_TRACKED);
        cr_assert_float_eq(tracked.time_us, 870000, 1000);
        cr_assert_eq(tracked.position[0], 8);
        cr_assert_str_eq(percept_host_client_address(game.host), daemon.client);
        assert_nothing_refused(&game);
        game_end(&game);
        test_daemon_stop(&daemon);
    }
}

Test(access, worlds_are_apart)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game open = game_start(daemon.host), shut = game_create();
    game_connect(&shut, daemon.host, "other");
    add_guard_and_thief(&shut);
    add_door(&shut, 10);
    shut.time_us = 50000000;
    for (int i = 0; i < 3; i++) {
        game_step(&open);
        game_step(&shut);
    }
    cr_assert_str_eq(sight_history(&open, THIEF), "+");
    cr_assert_str_eq(sight_history(&shut, THIEF), "");
    assert_nothing_refused(&open);
    assert_nothing_refused(&shut);
    game_end(&open);
    game_end(&shut);
    test_daemon_stop(&daemon);
}

Test(access, a_second_host_is_refused_until_the_first_has_left)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game first = game_start(daemon.host);
    game_step(&first);
    assert_connect_fails(daemon.host, "match", NULL, NULL, PERCEPT_DENIED, "already has a host");
    cr_assert(game_sees(&first, THIEF));
    game_end(&first);

    struct host_game second = game_create();
    game_connect(&second, daemon.host, "match");
    ask_pair(&second, "visible", 1, THIEF);
    game_step(&second);
    assert_contains(refusal_of(&second, 1).text, "no such entity");
    game_end(&second);
    test_daemon_stop(&daemon);
}

Test(access, only_the_secret_lets_a_host_in)
{
    const char *file = scratch_write("secret", SECRET "\r\n");
    struct test_daemon daemon = test_daemon_start(WORDS("--secret-file", file));
    assert_connect_fails(daemon.host, "match", NULL, NULL, PERCEPT_DENIED, "needs a secret");
    assert_connect_fails(daemon.host, "match", "secret", SECRET "0", PERCEPT_DENIED, "secret");

    struct link_keys keys;
    char inspector_key[LINK_INSPECTOR_TEXT_BYTES];
    cr_assert_null(link_keys_derive(SECRET, &keys));
    link_keys_inspector_text(&keys, inspector_key);
    struct host_game game = game_create();
    percept_set_text(percept_host_options(game.host), "secret", inspector_key);
    assert_status(&game, percept_host_connect(game.host, daemon.host, "match", 0), PERCEPT_INVALID);
    assert_contains(percept_host_error(game.host), "may only read");

    percept_set_texts(percept_host_options(game.host), "secret", NULL, 0);
    percept_set_text(percept_host_options(game.host), "secret_file", file);
    game_connect(&game, daemon.host, "match");
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(access, a_host_with_a_secret_does_not_trust_a_daemon_without)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    assert_connect_fails(daemon.host, "match", "secret", SECRET, PERCEPT_DENIED, "it has none");
    test_daemon_stop(&daemon);
}

Test(access, the_secret_never_crosses_the_wire_even_under_a_misspelt_name)
{
    struct test_daemon daemon = test_daemon_start(
        WORDS("--host-listen", socket_address(), "--secret-file", scratch_write("secret", SECRET)));
    struct host_proxy proxy;
    proxy_start(&proxy, daemon.host, 1 << 20);
    struct host_game game = game_create();
    percept_set_text(percept_host_options(game.host), "secret", SECRET);
    percept_set_text(percept_host_options(game.host), "secrets", SECRET);
    assert_status(&game, percept_host_connect(game.host, proxy.address, "match", PATIENCE_MS),
                  PERCEPT_DENIED);
    assert_contains(percept_host_error(game.host), "unknown key \"secrets\"");
    game_end(&game);
    proxy_stop(&proxy);
    cr_assert(memmem(proxy.sent.items, proxy.sent.count, "match", strlen("match")));
    cr_assert_null(memmem(proxy.sent.items, proxy.sent.count, SECRET, strlen(SECRET)));
    array_free(&proxy.sent);
    test_daemon_stop(&daemon);
}

Test(access, bad_arguments_are_named)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    const char *host = daemon.host;
    assert_connect_fails("127.0.0.1", "match", NULL, NULL, PERCEPT_INVALID, "has no port");
    assert_connect_fails(NULL, "match", NULL, NULL, PERCEPT_INVALID, "address");
    assert_connect_fails(host, "../match", NULL, NULL, PERCEPT_INVALID, "world's name");
    assert_connect_fails(host, NULL, NULL, NULL, PERCEPT_INVALID, "world's name");
    assert_connect_fails(host, "match", "secret", "short", PERCEPT_INVALID, "shorter than");
    assert_connect_fails(host, "match", "secret", NULL, PERCEPT_INVALID, "secret is NULL");
    assert_connect_fails(host, "match", "secret_file", scratch_path("none"), PERCEPT_INVALID,
                         "none cannot be opened");
    assert_connect_fails(host, "match", "hang_timeout_s", "5", PERCEPT_INVALID, "must be a number");
    assert_connect_fails(host, "match", "record_file", scratch_path("none/file"), PERCEPT_INVALID,
                         "cannot be opened");
    assert_connect_fails(host, "match", "coordinates", "unreel", PERCEPT_DENIED, "unreal");
    test_daemon_stop(&daemon);
}

Test(access, a_game_may_start_before_its_daemon)
{
    struct host_game game = game_create();
    assert_status(&game, percept_host_connect(game.host, socket_address(), "match", 0),
                  PERCEPT_DISCONNECTED);
    assert_contains(percept_host_error(game.host), socket_address());
    add_guard_and_thief(&game);
    assert_status(&game, percept_host_submit(game.host, 0), PERCEPT_DISCONNECTED);

    struct test_daemon daemon = test_daemon_start(WORDS("--host-listen", socket_address()));
    game_settle(&game);
    game_step(&game);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_WORLD_LOST), 0);
    assert_status(&game, percept_host_connect(game.host, daemon.host, "match", 0), PERCEPT_INVALID);
    game_end(&game);
    test_daemon_stop(&daemon);
}
