/* `percept run`: plays a scenario, prints what happens and checks its expectations. */
#include "cli/connect.h"
#include "scenario/play.h"
#include "scenario/schemas.h"
#include "spectate/pass.h"

static enum exit_status judge(const expectation_array *expectations, bool json)
{
    size_t failed = expectations_judge(expectations, stderr);
    if (failed > 0)
        fprintf(stderr, "%zu of %zu expectations failed.\n", failed, expectations->count);
    else if (expectations->count > 0 && !json)
        printf("%zu of %zu expectations held.\n", expectations->count, expectations->count);
    return failed > 0 ? EXIT_MISMATCH : EXIT_OK;
}

static enum exit_status play(const struct arguments *arguments, const struct scenario *scenario,
                             expectation_array *expectations)
{
    struct printer printer = {.out = stdout,
                              .json = argument(arguments, "json"),
                              .threat = argument(arguments, "threat")};
    struct play_options options = {.address = argument(arguments, "connect"),
                                   .world = argument(arguments, "world"),
                                   .secret_file = argument(arguments, "secret-file"),
                                   .record_file = argument(arguments, "record"),
                                   .realtime = argument(arguments, "realtime"),
                                   .printer = &printer,
                                   .expectations = expectations};
    struct error error;
    enum exit_status status = scenario_play(scenario, &options, &error);
    status = status == EXIT_OK ? judge(expectations, printer.json) : command_fail(status, &error);
    printer_free(&printer);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct arena arena = {0};
    struct scenario scenario = {0};
    expectation_array expectations = {0};
    struct link_keys keys; /* read now, so that a bad secret is not taken for a bad daemon */
    struct error error;
    const struct node *root = document_read(arguments->operands[0], &arena, &error);
    bool good = root && scenario_read(root, &scenario, &error) &&
                expectations_read(&scenario, &expectations, &error) &&
                pass_read_keys(arguments, &keys, &error) &&
                argument_number(arguments, "tick-hz", TICK_HZ_LEAST, TICK_HZ_MOST,
                                &scenario.settings.tick_hz, &error);
    enum exit_status status =
        good ? play(arguments, &scenario, &expectations) : command_fail(EXIT_BAD_INPUT, &error);
    expectations_free(&expectations);
    scenario_free(&scenario);
    arena_free(&arena);
    return status;
}

static const struct flag flags[] = {
    {"json", NULL, "Print one JSON object a line, in place of the timeline."},
    {"threat", NULL, "Also print each change of threat level."},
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
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a scenario, print what happens, and check its expectations.",
    .flags = flags,
    .run = run,
};
