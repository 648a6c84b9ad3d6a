/* perceptd --config, --check and SIGHUP. */
#include "daemon/config/load.h"
#include "integration/support/daemon.h"

#include <criterion/criterion.h>
#include <sys/stat.h>

static struct outcome check(const char *text)
{
    return run_program(WORDS(test_setting("PERCEPTD"), "--check", "--config",
                             scratch_write("percept.yaml", text)));
}

static void expect_refusal(const char *text, int line, const char *cause)
{
    struct outcome run = check(text);
    cr_expect(run.status == 2 && strstr(run.err, scratch_format("percept.yaml:%d:", line)) &&
                  strstr(run.err, cause),
              "%s\ngave %d: %s", text, run.status, run.err);
}

Test(config, check_names_the_line_and_the_cause)
{
    expect_refusal("threads: 2\nprofles: {}", 2, "did you mean \"profiles\"?");
    expect_refusal("limits:\n  world: 4", 2, "did you mean \"limits.worlds\"?");
    expect_refusal("limits:\n  login_s: 15m", 2, "no unit");
    expect_refusal("limits: {worlds: 1}\nlimits.worlds: 2", 2, "given twice");
    expect_refusal("\nhost_listen: nowhere", 2, "host_listen");
    expect_refusal("profiles:\n  a: {on_demand: flase}", 2, "true or false");
    expect_refusal("- threads: 2", 1, "must be a map");
}

Test(config, check_finds_what_only_a_world_would_refuse)
{
    expect_refusal("profiles: {a: {extends: b}, b: {extends: a}}", 1, "extends");
    expect_refusal("profiles:\n  a: {}\n  b: {extends: absent}", 3, "absent");
    expect_refusal("profiles:\n  a: {}\n  b: {extends: a, belief: {track: 0.2}}", 3, "track");
    expect_refusal("level_materials:\n  - {object: a, material: glas}", 2, "glas");
    expect_refusal("limits: {definitions: 1}\npains:\n  a: {}\n  b: {}", 4, "limit");
}

Test(config, an_empty_file_and_the_documented_one_pass)
{
    cr_expect_eq(check("# nothing yet\n").status, 0);
    const char *start = strstr(scratch_read(source_path("docs/config.md"), NULL), "```yaml\n");
    cr_assert(start);
    start += strlen("```yaml\n");
    cr_assert_eq(mkdir(scratch_path("levels"), 0700), 0);
    struct outcome run = check(scratch_format("%.*s", (int)(strstr(start, "```") - start), start));
    cr_expect_eq(run.status, 0, "%s", run.err);
}

Test(config, a_file_saved_on_windows_gives_its_values)
{
    const char *path =
        scratch_write("percept.yaml", "\xef\xbb\xbfThreads: 3\r\nLevels: maps\\cooked\r\n"
                                      "Log_Format: JSON\r\nLIMITS:\r\n  Login_s: 1.5\r\n"
                                      "limits.entities: 7\r\nProfiles:\r\n  Guard:\r\n");
    struct daemon_config config;
    struct error error;
    daemon_config_init(&config);
    cr_assert(config_load(path, &config, &error), "%s", error.message);
    cr_expect(config.settings.threads == 3 && config.settings.log_format == LOG_FORMAT_JSON);
    cr_expect(config.limits.login_us == 1500000 && config.world_limits.entities == 7);
    cr_expect_str_eq(config.settings.levels, scratch_path("maps/cooked"));
    cr_assert_eq(config.definition_count, 1);
    cr_expect_str_eq(config.definitions[0].fields[0].texts[0], "Guard");
    daemon_config_free(&config);
}

static const char *write_config(const char *range_m, int entities)
{
    return scratch_write("percept.yaml",
                         scratch_format("limits: {entities: %d}\n"
                                        "profiles: {guard: {sight: {range_m: %s}}}\n",
                                        entities, range_m));
}

/* A guard, whose profile only the daemon has, and a target 10 m away. */
static struct outcome play(const struct test_daemon *daemon, const char *world)
{
    const char *path = scratch_write("scene.yaml", "duration_s: 0.2\nentities:\n"
                                                   "  - {id: 1, profile: guard}\n"
                                                   "  - {id: 2, at: [10, 0, 0]}\n");
    return RUN_PERCEPT("run", path, "--connect", daemon->host, "--world", world);
}

static void reload(struct test_daemon *daemon, const char *logged)
{
    cr_assert_eq(kill(daemon->process.pid, SIGHUP), 0);
    process_await(&daemon->process, daemon->process.err_path, logged);
}

Test(config, sighup_changes_new_worlds_and_a_bad_file_changes_nothing)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--config", write_config("5", 9)));
    struct outcome run = play(&daemon, "before");
    cr_expect(run.status == 0 && !strstr(run.out, "sees"), "%s%s", run.out, run.err);

    write_config("20", 9);
    reload(&daemon, "reloaded");
    cr_expect(strstr(play(&daemon, "after").out, "#1 sees #2"));

    write_config("5m", 1);
    reload(&daemon, "the old settings stay");
    cr_expect(strstr(test_daemon_log(&daemon), "percept.yaml:2:"));
    run = play(&daemon, "refused");
    cr_expect(run.status == 0 && strstr(run.out, "#1 sees #2"), "%s", run.err);
    test_daemon_stop(&daemon);
}

Test(config, sighup_changes_limits)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--config", write_config("20", 1)));
    struct outcome run = play(&daemon, "before");
    cr_expect(run.status == 2 && strstr(run.err, "scene.yaml:4:") && strstr(run.err, "limit"), "%s",
              run.err);
    write_config("20", 2);
    reload(&daemon, "reloaded");
    cr_expect_eq(play(&daemon, "after").status, 0);
    test_daemon_stop(&daemon);
}
