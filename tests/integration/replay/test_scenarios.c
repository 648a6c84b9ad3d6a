/* Every scenario replays as it ran, on another thread count and instruction set too. */
#include "integration/replay/match.h"

#include <glob.h>

static const char *without_lines(const char *lines, const char *part)
{
    char *kept = (char *)scratch_format("%s", lines), *end = kept;
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n");
        length += lines[length] == '\n';
        if (!memmem(lines, length, part, strlen(part)))
            end = mempcpy(end, lines, length);
    }
    *end = '\0';
    return kept;
}

/* A recording has no clients. It has every query, and `run` does not print a hunter's own. */
static const char *shared_lines(const char *scenario, const char *lines)
{
    lines = without_lines(lines, "\"client\":");
    if (!strstr(scratch_read(scenario, NULL), "hunt:"))
        return lines;
    return without_lines(without_lines(lines, "\"event\":\"beliefs\""),
                         "\"event\":\"search_points\"");
}

static void expect_same_lines(const char *scenario, const char *ran, struct outcome replay)
{
    cr_expect(replay.status == 0 && strstr(replay.err, "replayed identically"), "%s: %s", scenario,
              replay.err);
    const char *replayed = shared_lines(scenario, replay.out);
    size_t same = 0;
    while (ran[same] && ran[same] == replayed[same])
        same++;
    cr_expect(!ran[same] && !replayed[same], "%s:\nran      %.200s\nreplayed %.200s", scenario,
              ran + same, replayed + same);
}

Test(scenarios, all_replay_identically)
{
    glob_t found;
    cr_assert_eq(glob(source_path("tests/scenarios/*/*.yaml"), 0, NULL, &found), 0);
    const char *path = scratch_path("scenario.prec");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *scenario = found.gl_pathv[i];
        struct outcome run = RUN_PERCEPT("run", scenario, "--json", "--record", path);
        cr_assert_leq(run.status, 1, "%s: %s", scenario,
                      run.err); /* its own test checks `expect` */
        const char *ran = shared_lines(scenario, run.out);
        expect_same_lines(scenario, ran, RUN_PERCEPT("replay", path, "--json"));
        expect_same_lines(scenario, ran,
                          RUN_PERCEPT("replay", path, "--json", "--threads=3", "--portable"));
    }
    globfree(&found);
}
