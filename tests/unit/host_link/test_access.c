/* Who gets in, and what each may do there. */
#include "daemon/checks.h"
#include "unit/host_link/raw.h"

#define SECRET "correct horse battery staple"
#define TUNE HOST_LINK__TOPIC__TOPIC_TUNE

static struct test_daemon guarded_daemon(void)
{
    return test_daemon_start(WORDS("--secret-file", scratch_write("secret", SECRET "\r\n")));
}

static const char *inspector_key(void)
{
    static char text[LINK_INSPECTOR_TEXT_BYTES];
    struct link_keys keys;
    cr_assert_null(link_keys_derive(SECRET, &keys));
    link_keys_inspector_text(&keys, text);
    return text;
}

static void assert_denied(const struct test_daemon *daemon, struct login login, const char *cause)
{
    struct raw raw = raw_log_in(daemon, login);
    cr_assert_null(raw.welcome);
    cr_assert_eq(raw.goodbye->cause, HOST_LINK__CAUSE__CAUSE_DENIED);
    assert_has(raw.goodbye->message, cause);
    cr_assert_null(raw_receive(&raw));
    raw_close(&raw);
}

Test(access, only_the_secret_lets_a_host_in)
{
    struct test_daemon daemon = guarded_daemon();
    assert_denied(&daemon, (struct login){"w", NULL}, "secret");
    assert_denied(&daemon, (struct login){"w", SECRET "s"}, "secret");
    assert_denied(&daemon, (struct login){NULL, NULL}, "secret");
    assert_denied(&daemon, (struct login){"w", inspector_key()}, "may only read");
    struct raw host = raw_enter(&daemon, (struct login){"w", SECRET});
    cr_assert(host.welcome->created);
    cr_assert_null(memmem(host.handshake, host.handshake_size, SECRET, strlen(SECRET)));
    cr_assert_eq(daemon_count(&daemon, "refused_logins"), 4);
    test_daemon_stop(&daemon);
    cr_assert_eq(raw_goodbye(&host)->cause, HOST_LINK__CAUSE__CAUSE_UNAVAILABLE);
}

Test(access, a_captured_handshake_is_refused)
{
    struct test_daemon daemon = guarded_daemon();
    struct raw host = raw_enter(&daemon, (struct login){"w", SECRET});
    struct raw again = raw_connect(&daemon);
    raw_write(&again, host.handshake, host.handshake_size);
    assert_has(raw_goodbye(&again)->message, "secret");
    raw_set_scene(&host);
    test_daemon_stop(&daemon);
}

Test(access, nothing_is_taken_before_login)
{
    struct test_daemon daemon = guarded_daemon();
    struct raw raw = raw_connect(&daemon);
    raw_send_question(&raw, HOST_LINK__TOPIC__TOPIC_WORLDS, NO_ITEMS);
    assert_has(raw_goodbye(&raw)->message, "must be a Hello");
    raw = raw_connect(&daemon);
    raw_write(&raw, "GET / HTTP/1.0\r\n\r\n", 18);
    assert_has(raw_goodbye(&raw)->message, "too large");
    test_daemon_stop(&daemon);
}

Test(access, a_version_mismatch_names_both)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw raw = raw_connect(&daemon);
    HostLink__Hello hello = HOST_LINK__HELLO__INIT;
    hello.least_version = 70;
    hello.most_version = 72;
    raw_send(&raw, REQUEST(HELLO, hello, &hello));
    const char *message = raw_goodbye(&raw)->message;
    assert_has(message, "70 to 72");
    assert_has(message, scratch_format("%d to %d", LINK_VERSION_LEAST, LINK_VERSION_MOST));
    test_daemon_stop(&daemon);
}

Test(access, bad_names_options_and_second_hosts_are_refused)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    assert_denied(&daemon, (struct login){"../w"}, "name");
    assert_denied(&daemon, (struct login){"w", FIELDS(TEXTS_FIELD("coordinates", "quake"))},
                  "coordinates");
    struct raw host = raw_enter(&daemon, (struct login){"w", .resume_key = 1});
    assert_denied(&daemon, (struct login){"w", .resume_key = 2}, "already has a host");
    assert_denied(&daemon,
                  (struct login){"w", .resume_key = 1, FIELDS(TEXTS_FIELD("coordinates", "unity"))},
                  "has the coordinates gltf");
    raw_set_scene(&host);
    test_daemon_stop(&daemon);
}

Test(access, an_inspector_reads_and_cannot_write)
{
    struct test_daemon daemon = guarded_daemon();
    struct raw host =
        raw_enter(&daemon, (struct login){"w", SECRET, FIELDS(NUMBERS_FIELD("allow_tuning", 1))});
    raw_set_scene(&host);
    struct raw reader = raw_enter(&daemon, (struct login){NULL, inspector_key()});
    const HostLink__Answer *answer = raw_ask(&reader, HOST_LINK__TOPIC__TOPIC_WORLDS, NO_ITEMS);
    cr_assert_eq(answer->n_worlds, 1);
    cr_assert_eq(answer->worlds[0]->entities, 2);
    answer = raw_ask(&reader, HOST_LINK__TOPIC__TOPIC_QUERY,
                     ITEMS(ITEM("explain", IDS_FIELD("observer", 1), IDS_FIELD("target", 2))));
    assert_has(detail_of(answer->events, EVENT_REPLY)->text, "sight");

    answer = raw_ask(&reader, TUNE, ITEMS(ITEM("profile", TEXTS_FIELD("name", "guard"))));
    assert_has(answer->error, "may only read");
    raw_send_frame(&reader, 1, ITEMS(ITEM("remove", IDS_FIELD("id", 2))));
    assert_has(raw_goodbye(&reader)->message, "cannot change a world");
    cr_assert_eq(count_events(raw_step(&host, 1000, NO_ITEMS)->events, EVENT_SENSE), 0);
    cr_assert_eq(daemon_count(&daemon, "forbidden"), 2);
    test_daemon_stop(&daemon);
}

Test(access, tuning_needs_the_hosts_leave)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&host);
    struct raw tuner = raw_enter(&daemon, (struct login){0});
    assert_has(raw_ask(&tuner, TUNE, ITEMS(ITEM("profile", TEXTS_FIELD("name", "guard"))))->error,
               "allow_tuning");
    test_daemon_stop(&daemon);
}

Test(access, tuning_takes_good_definitions_into_the_next_frame)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host =
        raw_enter(&daemon, (struct login){"w", FIELDS(NUMBERS_FIELD("allow_tuning", 1))});
    raw_set_scene(&host);
    struct raw tuner = raw_enter(&daemon, (struct login){0});
    struct item blind =
        ITEM("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("sight.range_m", 1));
    struct item looping =
        ITEM("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("belief.suspect", 0.9));
    assert_has(raw_ask(&tuner, TUNE, ITEMS(blind, ITEM("remove", IDS_FIELD("id", 2))))->error,
               "only definitions");
    assert_has(raw_ask(&tuner, TUNE, ITEMS(blind, looping))->error, "suspect");
    cr_assert_eq(count_events(raw_step(&host, 1000, NO_ITEMS)->events, EVENT_SENSE), 0);

    cr_assert_str_empty(raw_ask(&tuner, TUNE, ITEMS(blind))->error);
    const HostLink__Events *events = raw_step(&host, 2000, NO_ITEMS)->events;
    cr_assert_eq(count_events(events, EVENT_SENSE), 1);
    cr_assert_eq(events->reasons.data[0], REASON_OUT_OF_RANGE);
    test_daemon_stop(&daemon);
}

/* A unit, so that no test ever listens beyond loopback. */
Test(access, without_a_secret_only_loopback_is_served)
{
    const struct daemon_settings local = {"unix:/run/p", "127.8.0.1:1", "[::1]:1"};
    struct link_keys keys;
    struct error error;
    cr_assert(check_access(&local, false, &keys, &error));

    const char *const others[] = {"0.0.0.0:1", "192.0.2.1:1", "[::]:1", "[::ffff:0.0.0.0]:1"};
    for (size_t i = 0; i < 3 * COUNT_OF(others); i++) {
        struct daemon_settings open = local;
        const char **links[] = {&open.host_listen, &open.client_listen, &open.http_listen};
        *links[i % 3] = others[i / 3];
        cr_assert_not(check_access(&open, false, &keys, &error));
        assert_has(error.message, others[i / 3]);
        cr_assert(check_access(&open, true, &keys, &error));
        open.secret_file = scratch_write("secret", SECRET);
        cr_assert(check_access(&open, false, &keys, &error));
        open.secret_file = scratch_write("secret", inspector_key());
        cr_assert_not(check_access(&open, true, &keys, &error));
    }
}
