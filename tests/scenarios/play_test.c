/* `percept run`, with a real daemon and real clients. */
#include "bake/recast.h"
#include "integration/support/daemon.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

static const char *scenario(const char *name)
{
    return source_path(scratch_format("tests/scenarios/%s", name));
}

static void expect_the_same_in_process(const char *path)
{
    struct outcome remote = RUN_PERCEPT("run", path, "--json", "--threat");
    struct outcome local = RUN_PERCEPT("run", path, "--json", "--threat", "--connect", "local:");
    cr_expect_eq(local.status, remote.status, "%s in-process:\n%s", path, local.err);
    cr_expect(strcmp(local.out, remote.out) == 0, "%s prints other lines in-process", path);
    cr_expect_str_eq(local.err, remote.err);
}

static void play_folder(const char *folder)
{
    glob_t found;
    cr_assert_eq(glob(scenario(scratch_format("%s/*.yaml", folder)), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct outcome run = RUN_PERCEPT("run", found.gl_pathv[i]);
        cr_expect(run.status == 0 && strstr(run.out, " expectations held."), "%s gave %d:\n%s",
                  found.gl_pathv[i], run.status, run.err);
        expect_the_same_in_process(found.gl_pathv[i]);
    }
    globfree(&found);
}

Test(play, sight)
{
    play_folder("sight");
}

Test(play, corrections)
{
    play_folder("corrections");
}

Test(play, stealth)
{
    play_folder("stealth");
}

Test(play, level)
{
    if (!recast_is_present())
        cr_skip_test("these bake a surface, and this build has no Recast");
    play_folder("level");
}

Test(play, why)
{
    play_folder("why");
}

Test(play, presets)
{
    play_folder("presets");
}

Test(play, senses)
{
    play_folder("senses");
}

Test(play, beliefs)
{
    play_folder("beliefs");
}

Test(play, summaries)
{
    play_folder("summaries");
}

Test(play, world)
{
    play_folder("world");
}

Test(play, design)
{
    play_folder("design");
}

Test(play, host)
{
    play_folder("host");
}

/* The `state` lines of JSON output. */
static json_t *states_of(const char *output)
{
    json_t *states = json_array();
    for (const char *end; (end = strchr(output, '\n')); output = end + 1) {
        json_t *line = json_loadb(output, (size_t)(end - output), 0, NULL);
        cr_assert(json_is_number(json_object_get(line, "t")), "not a line: %s", output);
        if (strcmp(json_string_value(json_object_get(line, "event")), "state") == 0)
            json_array_append(states, line);
        json_decref(line);
    }
    return states;
}

static json_t *lifecycle_at(const char *tick_hz)
{
    struct outcome run =
        RUN_PERCEPT("run", scenario("sight/lifecycle.yaml"), "--json", "--tick-hz", tick_hz);
    cr_assert_eq(run.status, 0, "%s", run.err);
    return states_of(run.out);
}

Test(play, states_are_the_same_at_any_frame_rate)
{
    json_t *slow = lifecycle_at("1"), *usual = lifecycle_at("30"), *fast = lifecycle_at("144");
    cr_expect_eq(json_array_size(usual), 6);
    cr_expect(json_equal(slow, usual) && json_equal(fast, usual));
    json_decref(slow);
    json_decref(usual);
    json_decref(fast);
}

Test(play, a_shared_daemon_gives_the_same_lines)
{
    const char *secret = scratch_write("secret", "a long enough secret for this test to use\n");
    const char *path = scenario("summaries/relay.yaml");
    struct test_daemon daemon = test_daemon_start(WORDS("--secret-file", secret));
    struct outcome shared = RUN_PERCEPT("run", path, "--json", "--connect", daemon.host, "--world",
                                        "other", "--secret-file", secret);
    cr_expect_eq(shared.status, 0, "%s", shared.err);
    cr_expect(strstr(shared.out, "\"client\":\"direct\""));
    cr_expect_str_eq(shared.out, RUN_PERCEPT("run", path, "--json").out);
    cr_expect_eq(RUN_PERCEPT("run", path, "--connect", daemon.host).status, 2);
    test_daemon_stop(&daemon);
}

Test(play, a_lost_daemon_is_status_3)
{
    const char *path = scenario("sight/lifecycle.yaml");
    struct test_daemon daemon = test_daemon_start(NULL);
    struct process run = START_PERCEPT("run", path, "--realtime", "--connect", daemon.host);
    process_await(&run, run.out_path, "suspected");
    test_daemon_kill(&daemon);
    cr_expect_eq(process_wait(&run).status, 3);
}

Test(play, the_private_daemon_dies_with_a_killed_run)
{
    struct process run = START_PERCEPT("run", scenario("sight/lifecycle.yaml"), "--realtime");
    process_await(&run, run.out_path, "suspected");
    const char *children = scratch_format("/proc/%d/task/%d/children", run.pid, run.pid);
    long daemon = strtol(run_program(WORDS("cat", children)).out, NULL, 10);
    if (daemon == 0)
        cr_skip_test("this kernel does not list a process's children");
    process_end(&run, SIGKILL);
    /* Unlike kill(), this is also gone for a zombie that nobody has reaped. */
    const char *program = scratch_format("/proc/%ld/exe", daemon);
    for (int64_t deadline_ms = now_ms() + PATIENCE_MS; access(program, F_OK) == 0; sleep_ms(5))
        cr_assert(now_ms() < deadline_ms, "perceptd is still running");
}

#define GUARD_SEES_THIEF                                                                           \
    "duration_s: 1\n"                                                                              \
    "profiles: {guard: {sight: {distance_falloff: 0, angle_falloff: 0, interval_s: 0}}}\n"         \
    "entities:\n"                                                                                  \
    "  - {id: 1, name: Gatekeeper, team: 1, profile: guard}\n"                                     \
    "  - {id: 2, team: 2, at: [10, 0, 0]}\n"

Test(play, the_timeline_uses_names_and_hides_threat_unless_asked)
{
    const char *path = scratch_write("a.yaml", GUARD_SEES_THIEF);
    const char *out = RUN_PERCEPT("run", path).out;
    cr_expect(strstr(out, "   0.000 s  Gatekeeper #1 sees #2 at [10, 0, 0], strength 1\n"), "%s",
              out);
    cr_expect(strstr(out, "   0.371 s  Gatekeeper #1 has #2 detected, confidence 0.35"), "%s", out);
    cr_expect_null(strstr(out, "threat"));
    cr_expect(strstr(RUN_PERCEPT("run", path, "--threat").out, "rates the threat of #2 low"));
}

static struct outcome run_expecting(const char *expectation)
{
    const char *text = scratch_format("%sexpect:\n  - %s\n", GUARD_SEES_THIEF, expectation);
    return RUN_PERCEPT("run", scratch_write("a.yaml", text), "--json");
}

Test(play, a_failure_shows_what_was_expected_beside_what_happened)
{
    struct outcome run = run_expecting("{match: {event: state}, last: {t: 0.5, state: lost}}");
    cr_expect_eq(run.status, 1);
    cr_expect(strstr(run.err, "a.yaml:7:5: expectation failed for {event: state}"), "%s", run.err);
    cr_expect(strstr(run.err, "  ! expected  {t: 0.5, state: lost}\n    happened  {t: 0.87"), "%s",
              run.err);
    cr_expect(strstr(run.err, "state: tracked}"), "%s", run.err);
}

Test(play, each_kind_of_check_can_hold_and_can_fail)
{
    static const char *const pairs[][2] = {
        {"lines: [{strength: 0.99}]", "lines: [{strength: 0.98}]"},
        {"lines: [{}]", "lines: []"},
        {"lines: [{PHASE: Active}]", "lines: [{}, {}]"},
        {"lines: [{reason: null}]", "lines: [{reason: occluded}]"},
        {"last: {position: [10.03, 0, 0.03]}", "within: 1, last: {position: [10.04, 0, 0.04]}"},
        {"within: 5, last: {target: 2.0, t: 5}", "within: 5, last: {target: 1}"},
        {"count: [1, 1]", "count: [2, 9]"},
        {"during: [0, 0], count: 1", "during: [0.001, 1], last: {}"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        for (int fails = 0; fails < 2; fails++) {
            const char *check = scratch_format("{match: {event: sense}, %s}", pairs[i][fails]);
            cr_expect_eq(run_expecting(check).status, fails, "%s", check);
        }
    }
}

Test(play, the_documented_scenario_holds)
{
    const char *start = strstr(scratch_read(source_path("docs/scenarios.md"), NULL), "```yaml\n");
    cr_assert(start);
    start += strlen("```yaml\n");
    const char *text = scratch_format("%.*s", (int)(strstr(start, "```") - start), start);
    struct outcome run = RUN_PERCEPT("run", scratch_write("a.yaml", text));
    cr_expect(strstr(run.out, "2 of 2 expectations held."), "%s", run.err);
}

Test(play, the_settings_page_is_current)
{
    cr_expect(strcmp(RUN_PERCEPT("settings").out,
                     scratch_read(source_path("docs/settings.md"), NULL)) == 0,
              "run: build/tools/percept settings > docs/settings.md");
}
