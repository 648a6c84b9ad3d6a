/* `percept run`: plays scenarios, prints what happens and checks their expectations. */
#include "base/format.h"
#include "cli/connect.h"
#include "files/recording/override.h"
#include "replay/set_flags.h"
#include "scenario/junit.h"
#include "scenario/play.h"
#include "scenario/schemas.h"
#include "scenario/suite.h"
#include "spectate/pass.h"

#include <uv.h>

struct run_command {
    const struct arguments *arguments;
    bool is_quiet, is_json;
    bool *is_applied; /* for each flag that is a --set: whether any scenario had its profile */
    struct junit junit;
};

/* A change goes into every step that defines or edits its profile, so that it always wins. */
static bool apply_change(const struct replayer_override *change, struct scenario *scenario)
{
    bool is_applied = false;
    for (size_t i = 0; i < scenario_step_count(scenario); i++) {
        struct file_item *source = &scenario_step(scenario, i)->source;
        if (!override_item(change, &source->item, &scenario->arena))
            continue;
        source->field_places = NULL;
        is_applied = true;
    }
    return is_applied;
}

static bool apply_changes(struct run_command *run, struct scenario *scenario, bool is_alone,
                          struct error *error)
{
    ARRAY(const char *) names = {0};
    array_for(step, &scenario->steps)
        if (step_is(step, "profile"))
            array_push(&names, step_text(step, "name"));
    struct known_profiles known = {
        "the scenario", {names.items, names.count}, !is_alone, scenario->settings.coordinates};
    bool good = true;
    for (size_t i = 0; good && i < run->arguments->flag_count; i++) {
        const struct given_flag *flag = &run->arguments->flags[i];
        struct replayer_override change;
        if (strcmp(flag->name, "set") != 0)
            continue;
        good = set_flag_read(flag->value, &known, &scenario->arena, &change, error);
        run->is_applied[i] |= good && apply_change(&change, scenario);
    }
    array_free(&names);
    return good;
}

static bool check_changes_applied(const struct run_command *run, struct error *error)
{
    for (size_t i = 0; i < run->arguments->flag_count; i++)
        if (strcmp(run->arguments->flags[i].name, "set") == 0 && !run->is_applied[i])
            return error_set(error, "--set %s: none of the scenarios has that profile",
                             run->arguments->flags[i].value);
    return true;
}

static enum exit_status judge(struct run_command *run, const char *path,
                              const expectation_array *expectations)
{
    size_t failed = 0;
    byte_array name = {0}, details = {0};
    array_for(expectation, expectations) {
        name.count = details.count = 0;
        format_append(&name, "line %u ", expectation->place.line);
        if (expectation->match)
            pattern_write(&name, expectation->match);
        bool held = expectation_judge(expectation, &details);
        failed += !held;
        array_push(&name, '\0');
        array_push(&details, '\0');
        fputs((const char *)details.items, stderr);
        junit_add_case(&run->junit, path, (const char *)name.items,
                       held ? JUNIT_PASSED : JUNIT_FAILED, (const char *)details.items);
    }
    array_free(&name);
    array_free(&details);
    if (expectations->count == 0)
        junit_add_case(&run->junit, path, "plays", JUNIT_PASSED, "");
    if (failed > 0)
        fprintf(stderr, "%zu of %zu expectations failed.\n", failed, expectations->count);
    else if (expectations->count > 0 && !run->is_json && !run->is_quiet)
        printf("%zu of %zu expectations held.\n", expectations->count, expectations->count);
    return failed > 0 ? EXIT_MISMATCH : EXIT_OK;
}

static enum exit_status play(const struct run_command *run, const struct scenario *scenario,
                             expectation_array *expectations, struct error *error)
{
    const struct arguments *arguments = run->arguments;
    struct printer printer = {
        .out = stdout, .json = run->is_json, .threat = argument(arguments, "threat")};
    struct play_options options = {.address = argument(arguments, "connect"),
                                   .world = argument(arguments, "world"),
                                   .secret_file = argument(arguments, "secret-file"),
                                   .record_file = argument(arguments, "record"),
                                   .realtime = argument(arguments, "realtime"),
                                   .printer = run->is_quiet ? NULL : &printer,
                                   .expectations = expectations};
    enum exit_status status = scenario_play(scenario, &options, error);
    printer_free(&printer);
    return status;
}

static enum exit_status run_file(struct run_command *run, const char *path, bool is_alone)
{
    uint64_t start_ns = uv_hrtime();
    struct arena arena = {0};
    struct scenario scenario = {0};
    expectation_array expectations = {0};
    struct error error;
    const struct node *root = document_read(path, &arena, &error);
    bool good = root && scenario_read(root, &scenario, &error) &&
                apply_changes(run, &scenario, is_alone, &error) &&
                expectations_read(&scenario, &expectations, &error) &&
                argument_number(run->arguments, "tick-hz", TICK_HZ_LEAST, TICK_HZ_MOST,
                                &scenario.settings.tick_hz, &error);
    enum exit_status status = good ? play(run, &scenario, &expectations, &error) : EXIT_BAD_INPUT;
    if (status == EXIT_OK) {
        status = judge(run, path, &expectations);
    } else {
        command_fail(status, &error);
        junit_add_case(&run->junit, path, "plays", JUNIT_ERROR, error.message);
    }
    junit_end_suite(&run->junit, path, (double)(uv_hrtime() - start_ns) / 1e9);
    expectations_free(&expectations);
    scenario_free(&scenario);
    arena_free(&arena);
    return status;
}

/* One that fails does not stop the others. It gives the worst status. */
static enum exit_status run_several(struct run_command *run, const struct suite *suite)
{
    enum exit_status worst = EXIT_OK;
    size_t passed = 0;
    array_for(path, &suite->paths) {
        if (!run->is_quiet)
            connect_print_line("%s", *path);
        fflush(stdout);
        enum exit_status status = run_file(run, *path, false);
        passed += status == EXIT_OK;
        worst = status > worst ? status : worst;
    }
    printf("%zu of %zu scenarios passed.\n", passed, suite->paths.count);
    struct error error;
    return check_changes_applied(run, &error) ? worst : command_fail(EXIT_BAD_INPUT, &error);
}

static bool read_arguments(struct run_command *run, struct suite *suite, struct error *error)
{
    const struct arguments *arguments = run->arguments;
    struct link_keys keys; /* read now, so that a bad secret is not taken for a bad daemon */
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!suite_add(suite, arguments->operands[i], error))
            return false;
    if (suite->paths.count > 1 && (run->is_json || argument(arguments, "record")))
        return error_set(error, "--%s is for one scenario, but there are %zu",
                         run->is_json ? "json" : "record", suite->paths.count);
    return pass_read_keys(arguments, &keys, error);
}

static enum exit_status run_all(const struct arguments *arguments)
{
    struct run_command run = {arguments, argument(arguments, "quiet"), argument(arguments, "json"),
                              memory_alloc(arguments->flag_count, sizeof(bool))};
    const char *report = argument(arguments, "junit");
    struct suite suite = {0};
    struct error error;
    enum exit_status status = EXIT_BAD_INPUT;
    if (!read_arguments(&run, &suite, &error)) {
        command_fail(status, &error);
    } else {
        bool is_alone = suite.paths.count == 1 && (!suite.has_folder || run.is_json);
        status = is_alone ? run_file(&run, suite.paths.items[0], true) : run_several(&run, &suite);
        if (report && !junit_write(&run.junit, report, &error))
            status = command_fail(EXIT_BAD_INPUT, &error);
    }
    suite_free(&suite);
    memory_free(run.is_applied);
    junit_free(&run.junit);
    return status;
}

static const struct flag flags[] = {
    {"json", NULL, "Print one JSON object a line, in place of the timeline."},
    {"threat", NULL, "Also print each change of threat level."},
    {"quiet", NULL, "Print no timeline: only what fails."},
    {"junit", "FILE", "Write a JUnit XML report, for a CI server."},
    {"set", "PROFILE.SETTING=VALUE", "Play with this setting changed."},
    {"tick-hz", "N", "Frames a second, in place of the scenario's tick_hz."},
    {"realtime", NULL, "Play at the game's speed, and allow `percept tune`."},
    {"connect", "ADDR", "A daemon at IP:PORT or unix:PATH, or local: for this process."},
    {"world", "NAME", "The world to create (" CONNECT_DEFAULT_WORLD ")."},
    {"secret-file", "FILE", "The daemon's secret, if it has one."},
    {"record", "FILE", "Write a recording, for `percept replay` and `percept view`."},
    {0},
};

const struct command command_run = {
    .name = "run",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Play scenarios, or folders of them, and check their expectations.",
    .flags = flags,
    .run = run_all,
};
