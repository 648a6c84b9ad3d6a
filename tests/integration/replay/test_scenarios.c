/* Every scenario replays as it ran, on another thread count and instruction set too. */
#include "integration/replay/match.h"

#include <glob.h>

static const char *without_summaries(const char *lines)
{
    char *kept = (char *)scratch_format("%s", lines), *end = kept;
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n");
        length += lines[length] == '\n';
        if (!memmem(lines, length, "\"summary\"", 9))
            end = mempcpy(end, lines, length);
    }
    *end = '\0';
    return kept;
}

static void expect_same_lines(const char *scenario, const char *ran, struct outcome replay)
{
    cr_expect(replay.status == 0 && strstr(replay.err, "replayed identically"), "%s: %s", scenario,
              replay.err);
    size_t same = 0;
    while (ran[same] && ran[same] == replay.out[same])
        same++;
    cr_expect(!ran[same] && !replay.out[same], "%s:\nran      %.200s\nreplayed %.200s", scenario,
              ran + same, replay.out + same);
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
        const char *ran = without_summaries(run.out);
        expect_same_lines(scenario, ran, RUN_PERCEPT("replay", path, "--json"));
        expect_same_lines(scenario, ran,
                          RUN_PERCEPT("replay", path, "--json", "--threads=3", "--portable"));
    }
    globfree(&found);
}
