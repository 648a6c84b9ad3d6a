/* perceptd as its operator sees it: flags, signals, logs and readiness. */
#include "unit/host_link/raw.h"

#include <glob.h>
#include <jansson.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define PERCEPTD(...) run_program(WORDS(test_setting("PERCEPTD"), __VA_ARGS__))

static void assert_bad_input(struct outcome outcome, const char *cause)
{
    cr_assert_eq(outcome.status, 2, "%s", outcome.err);
    cr_assert_str_empty(outcome.out);
    assert_has(outcome.err, cause);
}

static void assert_cannot_listen(struct outcome outcome, const char *cause)
{
    cr_assert_eq(outcome.status, 3);
    cr_assert_str_empty(outcome.out);
    assert_has(outcome.err, cause);
}

Test(process, flags_are_checked)
{
    assert_has(PERCEPTD("--help").out, "--host-listen ADDR");
    cr_assert_str_eq(PERCEPTD("--version").out, "perceptd " PERCEPT_RELEASE "\n");
    cr_assert_eq(PERCEPTD("--check", "--threads=2").status, 0);
    assert_bad_input(PERCEPTD("--check", "--host-lisen"), "did you mean --host-listen?");
    assert_bad_input(PERCEPTD("--check", "--secret-file", ""), "needs a FILE");
    assert_bad_input(PERCEPTD("--check", "--threads", "2x"), "whole number");
    assert_bad_input(PERCEPTD("--check", "--threads", "0"), "threads");
    assert_bad_input(PERCEPTD("--check", "--client-listen", "unix:x"), "IPv4");
    assert_bad_input(PERCEPTD("--check", "--levels", scratch_path("absent")), "absent");
    assert_bad_input(PERCEPTD("--check", "--record", scratch_write("file", "")), "not a directory");
}

Test(process, a_socket_is_taken_over_only_from_a_dead_daemon)
{
    const char *address = scratch_format("unix:%s", scratch_path("socket"));
    struct test_daemon daemon = test_daemon_start(WORDS("--host-listen", address));
    assert_cannot_listen(PERCEPTD("--host-listen", address), "already in use");
    assert_cannot_listen(PERCEPTD("--host-listen", "127.0.0.1:0", "--client-listen", daemon.client),
                         "client_listen");
    assert_cannot_listen(PERCEPTD("--host-listen", "127.0.0.1:0", "--http-listen", daemon.http),
                         "http_listen");
    raw_enter(&daemon, (struct login){"w"});
    test_daemon_kill(&daemon);
    test_daemon_restart(&daemon);
    test_daemon_stop(&daemon);
    cr_assert_neq(access(scratch_path("socket"), F_OK), 0);

    const char *file = scratch_write("socket", "precious");
    assert_cannot_listen(PERCEPTD("--host-listen", address), "already in use");
    cr_assert_str_eq(scratch_read(file, NULL), "precious");
}

static void reload(struct test_daemon *daemon, const char *yaml, const char *awaited)
{
    scratch_write("config.yaml", yaml);
    cr_assert_eq(kill(daemon->process.pid, SIGHUP), 0);
    process_await(&daemon->process, daemon->process.err_path, awaited);
}

static size_t refusals_of_a_sentry(struct raw *host)
{
    struct item sentry = ITEM("entity", IDS_FIELD("id", 1), TEXTS_FIELD("profile", "sentry"));
    return count_events(raw_step(host, 0, ITEMS(sentry))->events, EVENT_REFUSED);
}

Test(process, a_reload_is_for_limits_and_new_worlds)
{
    struct test_daemon daemon = daemon_with_config("limits: {worlds: 1}");
    struct raw old = raw_enter(&daemon, (struct login){"old"});
    reload(&daemon, "limits: {worlds: 2, mehses: 1}", "the old settings stay");
    cr_assert_null(raw_log_in(&daemon, (struct login){"new"}).welcome);
    reload(&daemon, "log_format: json\nlimits: {worlds: 2}\nprofiles: {sentry: {}}", "reloaded");
    assert_has(test_daemon_log(&daemon), "log_format changes only when the daemon restarts");
    struct raw new = raw_enter(&daemon, (struct login){"new"});
    cr_assert_eq(refusals_of_a_sentry(&new), 0);
    cr_assert_eq(refusals_of_a_sentry(&old), 1);
    test_daemon_stop(&daemon);
}

Test(process, json_logs_keep_a_hosts_text_as_text)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--log-format", "json"));
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_step(&host, 0, ITEMS(ITEM("\"}\n\xff\x1b[2J", IDS_FIELD("id", 1))));
    test_daemon_stop(&daemon);
    size_t warnings = 0;
    for (const char *line = test_daemon_log(&daemon), *end; (end = strchr(line, '\n'));
         line = end + 1) {
        json_t *json = json_loadb(line, (size_t)(end - line), 0, NULL);
        const char *time, *level, *message, *world = "";
        cr_assert_eq(json_unpack(json, "{ss ss ss s?s !}", "time", &time, "level", &level,
                                 "message", &message, "world", &world),
                     0, "%s", line);
        cr_assert_null(strchr(message, '\x1b'));
        warnings += strcmp(level, "warning") == 0 && strcmp(world, "w") == 0;
        json_decref(json);
    }
    cr_assert_eq(warnings, 1);
}

Test(process, systemd_hears_of_readiness_and_of_stopping)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", scratch_path("notify"));
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    cr_assert_eq(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", address.sun_path, 1);
    struct test_daemon daemon = test_daemon_start(NULL);
    test_daemon_stop(&daemon);
    const char *const states[] = {"READY=1", "STOPPING=1"};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        char state[32] = "";
        cr_assert_gt(recv(listener, state, sizeof state - 1, 0), 0);
        cr_assert_str_eq(state, states[i]);
    }
}

Test(process, the_daemons_recording_and_the_hosts_replay_alike)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--record", scratch_path("matches")));
    struct raw host = raw_enter(&daemon, (struct login){"w", FIELDS(NUMBERS_FIELD("record", 1))});
    byte_array bytes = {0};
    const HostLink__Result *results[] = {raw_set_scene(&host), NULL};
    results[1] = raw_step(&host, 2000000, NO_ITEMS);
    for (size_t i = 0; i < COUNT_OF(results); i++)
        array_append(&bytes, results[i]->recording.data, results[i]->recording.len);
    test_daemon_stop(&daemon);

    glob_t files;
    cr_assert_eq(glob(scratch_path("matches/w-*.prec"), 0, NULL, &files), 0);
    struct outcome daemons = RUN_PERCEPT("replay", files.gl_pathv[0], "--json");
    struct outcome hosts =
        RUN_PERCEPT("replay", scratch_write_bytes("host.prec", bytes.items, bytes.count), "--json");
    cr_assert(daemons.status == 0 && hosts.status == 0, "%s%s", daemons.err, hosts.err);
    assert_has(daemons.out, "\"tracked\"");
    cr_assert_str_eq(daemons.out, hosts.out);
    globfree(&files);
    array_free(&bytes);
}
