/* `percept coverage`: plays a scenario into a recording, and measures coverage over that. */
#include "coverage/picture.h"
#include "files/recording/replayer.h"
#include "scenario/play.h"
#include "sim/world/entity.h"

#include <uv.h>

static enum exit_status record_scenario(const char *path, const char *recording,
                                        struct error *error)
{
    struct arena arena = {0};
    struct scenario scenario = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    const struct node *root = document_read(path, &arena, error);
    if (root && scenario_read(root, &scenario, error)) {
        scenario_ensure_surface(&scenario);
        struct play_options options = {.address = "local:", .record_file = recording};
        status = scenario_play(&scenario, &options, error);
    }
    scenario_free(&scenario);
    arena_free(&arena);
    return status;
}

static bool make_temporary_file(char *path, size_t size, struct error *error)
{
    char folder[1024];
    size_t length = sizeof folder;
    uv_fs_t request = {0};
    int status = uv_os_tmpdir(folder, &length);
    if (status == 0) {
        snprintf(path, size, "%s/percept-coverage-XXXXXX", folder);
        status = uv_fs_mkstemp(NULL, &request, path, NULL);
    }
    if (status < 0)
        return error_set(error, "a temporary file cannot be made: %s", uv_strerror(status));
    snprintf(path, size, "%s", request.path);
    uv_fs_req_cleanup(&request);
    uv_fs_close(NULL, &request, status, NULL);
    return true;
}

static bool measure(const char *path, const struct coverage_options *options,
                    struct coverage *coverage, struct error *error)
{
    if (recording_recognise(path))
        return coverage_measure(path, options, coverage, error);
    char recording[1100];
    if (!make_temporary_file(recording, sizeof recording, error))
        return false;
    bool good = record_scenario(path, recording, error) == EXIT_OK &&
                (coverage_measure(recording, options, coverage, error) ||
                 error_prefix(error, "%s: ", path));
    remove(recording);
    return good;
}

static void print(const struct coverage *coverage, bool as_json)
{
    if (coverage->routes.count == 0)
        fputs("warning: no entity has a profile, so nobody is watching\n", stderr);
    if (as_json) {
        byte_array json = {0};
        coverage_write_json(coverage, &json);
        array_push(&json, '\n');
        fwrite(json.items, 1, json.count, stdout);
        array_free(&json);
        return;
    }
    array_for(storey, &coverage->storeys)
        printf("storey %td, at %.1f m: %.0f of %.0f m2 is never detected in %.0f s\n",
               storey - coverage->storeys.items, storey->height_m, storey->blind_m2,
               storey->area_m2, coverage->duration_s);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *output = argument(arguments, "output");
    struct coverage coverage = {0};
    struct error error;
    double team = TEAM_MAX;
    bool good = argument_number(arguments, "team", 0, TEAM_MAX, &team, &error) &&
                (!output || picture_is_available(&error));
    struct coverage_options options = {(uint32_t)team, argument(arguments, "stance")};
    good = good && measure(arguments->operands[0], &options, &coverage, &error) &&
           (!output || picture_write(&coverage, argument(arguments, "shortest"), output, &error));
    if (good)
        print(&coverage, argument(arguments, "json"));
    coverage_free(&coverage);
    return good ? EXIT_OK : command_fail(EXIT_BAD_INPUT, &error);
}

static const struct flag flags[] = {
    {"output", "MAP.png", "Draw a plan of each storey in this file.", 'o'},
    {"json", NULL, "Print every place's times as JSON."},
    {"shortest", NULL, "Draw the time after arriving at the worst moment, not the best."},
    {"stance", "NAME", "The person's stance (standing)."},
    {"team", "N", "The person's team (one of its own, an enemy of all)."},
    {0},
};

const struct command command_coverage = {
    .name = "coverage",
    .operands = "SCENARIO|RECORDING",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Map how long a person could stand at each place before being detected.",
    .flags = flags,
    .run = run,
};
