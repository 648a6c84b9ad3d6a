/* Each bad scenario exits with 2, and names its line and the cause. */
#include "integration/support/process.h"

#include <criterion/criterion.h>
#include <string.h>

/* `rest` starts on line 4. */
static struct outcome run_with(const char *rest)
{
    const char *text =
        scratch_format("duration_s: 1\nentities: [{id: 1, profile: guard}, {id: 2}]\n"
                       "profiles: {guard: {}}\n%s\n",
                       rest);
    return RUN_PERCEPT("run", scratch_write("bad.yaml", text));
}

static void expect_refusal(const char *rest, int line, const char *cause)
{
    struct outcome run = run_with(rest);
    cr_expect(run.status == 2 && strstr(run.err, scratch_format("bad.yaml:%d:", line)) &&
                  strstr(run.err, cause),
              "%s\ngave %d: %s", rest, run.status, run.err);
}

Test(bad_file, the_reader_refuses)
{
    expect_refusal("ocluders: []", 4, "did you mean \"occluders\"?");
    expect_refusal("Duration_S: 2", 4, "given twice");
    expect_refusal("tick_hz: 30Hz", 4, "with no unit");
    expect_refusal("coordinates: unrael", 4, "one of gltf");
    expect_refusal("occluders: {id: 1}", 4, "must be a list");
    expect_refusal("openings:\n- {id: 5, at: [0, 0, 0]}\n- {id: 5, at: [1, 0, 0]}", 6,
                   "id 5 twice");
    expect_refusal("script:\n- {t: 0, sond: {}}", 5, "did you mean \"sound\"?");
    expect_refusal("script:\n- {remove: 1}", 5, "needs t");
    expect_refusal("script:\n- {t: 0, remove: 1, forget: {}}", 5, "one verb");
    expect_refusal("script:\n- {t: -1, remove: 1}", 5, "t is -1");
    expect_refusal("script:\n- {t: 0, entity: {id: 1, facing: [0, 0, 0]}}", 5, "facing is zero");
    expect_refusal("script:\n- {t: 0, poses: {ids: [1, 2], at: [[0, 0, 0]]}}", 5, "2 ids, but 1");
    expect_refusal("clients:\n- {name: a, entity: 2}\n- {name: a, entity: 2}", 6, "already");
}

Test(bad_file, an_expectation_that_could_not_fail_is_refused)
{
    expect_refusal("expect:\n- {match: {evnt: sense}, lines: []}", 5, "did you mean \"event\"?");
    expect_refusal("expect:\n- {match: {state: detectd}, lines: []}", 5, "mean \"detected\"?");
    expect_refusal("expect:\n- {match: {client: nobody}, lines: []}", 5, "one of the clients");
    expect_refusal("expect:\n- {match: {t: 1s}, lines: []}", 5, "a plain number");
    expect_refusal("expect:\n- {during: [2, 1], lines: []}", 5, "the lesser first");
    expect_refusal("expect:\n- {match: {event: sense}}", 5, "checks nothing");
}

Test(bad_file, a_refusal_in_play_leads_back_to_its_line)
{
    expect_refusal("level: absent.obj", 4, "absent.obj");
    expect_refusal("script:\n- {t: 0.5, walk: {id: 9, to: [0, 0, 0], speed_mps: 1}}", 5, "9");
    expect_refusal("script:\n- {t: 0, walk: {id: 2, to: [9, 0, 0], speed_mps: 1}}\n"
                   "- {t: 0.5, visible: {observer: 1, target: 2}}\n"
                   "- {t: 0.5, sound: {source: 2, loudness_db: 60}}\n"
                   "- {t: 0.5, sound: {source: 77, loudness_db: 60}}",
                   8, "77");
    expect_refusal("script:\n- {t: 0.5, remove: 2}\n- {t: 0.5, explain: {observer: 55, target: 1}}",
                   6, "55");
    expect_refusal("script:\n- {t: 0, pain: {id: 1, name: flash, level: 1}}", 5, "flash");
    expect_refusal("script:\n- {t: 0, pulse: {source: 2, sense: aura, radius_m: 1}}", 5, "aura");
    expect_refusal("script:\n- {t: 0.1, profile: {name: b, extends: guard}}\n"
                   "- {t: 0.2, profile: {name: guard, extends: b}}",
                   6, "extends");
    expect_refusal("script:\n- {t: 0, entity: {id: 1, represents: 2}}\n"
                   "- {t: 0, entity: {id: 2, represents: 1}}",
                   6, "represents");
    expect_refusal("clients:\n- {name: ghost, entity: 44}", 5, "44");
    expect_refusal("clients:\n- {name: ghost, entity: 44, relay: true}", 5, "44");
}

Test(bad_file, a_step_after_the_end_is_warned_of)
{
    struct outcome run = run_with("script:\n- {t: 1.01, remove: 2}");
    cr_expect(run.status == 0 && strstr(run.err, "bad.yaml:5:") && strstr(run.err, "not played"),
              "%s", run.err);
}

Test(bad_file, a_flag_that_names_an_unusable_file_is_refused)
{
    const char *path = scratch_write("good.yaml", "duration_s: 1\n");
    cr_assert_eq(RUN_PERCEPT("run", path).status, 0);
    cr_expect_eq(RUN_PERCEPT("run", path, "--secret-file", scratch_path("absent")).status, 2);
    cr_expect_eq(RUN_PERCEPT("run", path, "--record", scratch_path("absent/a")).status, 2);
    cr_expect_eq(RUN_PERCEPT("run", path, "--record", "/dev/full").status, 2);
}

Test(bad_file, a_missing_or_empty_file_is_refused)
{
    cr_expect_eq(RUN_PERCEPT("run", scratch_path("absent.yaml")).status, 2);
    cr_expect(strstr(RUN_PERCEPT("run", scratch_write("empty.yaml", "")).err, "needs duration_s"));
}
