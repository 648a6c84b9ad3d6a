/* What a designer uses: names, shared profiles, folders, reports, and checks that can fail. */
#include "integration/support/process.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define STAGE                                                                                      \
    "duration_s: 1\n"                                                                              \
    "profiles: {guard: {sight: {interval_s: 0}, senses: {scent: {}}}}\n"                           \
    "entities: [{name: warden, profile: guard}, {name: thief, at: [9, 0, 0]}]\n"
#define SEES "expect: [{match: {sense: sight}, count: 1}]\n"

static void expect_outcome(struct outcome run, int status, const char *text)
{
    cr_expect(run.status == status && (strstr(run.err, text) || strstr(run.out, text)),
              "wanted %d and \"%s\", but got %d:\n%s%s", status, text, run.status, run.out,
              run.err);
}

/* `rest` starts on line 4. */
static struct outcome run_with(const char *rest)
{
    const char *path = scratch_write("a.yaml", scratch_format(STAGE "%s\n", rest));
    return RUN_PERCEPT("run", path, "--quiet", "--connect", "local:");
}

Test(design, a_wrong_name_is_refused_with_the_nearest)
{
    expect_outcome(run_with("script: [{t: 0, remove: theif}]"), 2,
                   "a.yaml:4:25: \"theif\" is neither an id nor the name of any entity; did you "
                   "mean \"thief\"?");
    expect_outcome(run_with("script: [{t: 0, entity: {id: theif}}]"), 2, "did you mean \"thief\"?");
    expect_outcome(run_with("script: [{t: 0, remove_occluder: thief}]"), 2, "of any occluder");
    expect_outcome(run_with("script:\n- {t: 0, entity: {id: 7, name: twin}}\n"
                            "- {t: 0, entity: {id: 8, name: twin}}\n- {t: 1, remove: twin}"),
                   2, "more than one entity is named \"twin\", on lines 5 and 6");
    expect_outcome(run_with("occluders: [{name: a, sphere.radius_m: 1}, {name: a}]"), 2,
                   "has \"a\" twice");
}

Test(design, a_check_on_what_the_scenario_never_has_is_refused)
{
    static const char *const cases[][2] = {
        {"{target: 9}", "target is 9, but the scenario never has that entity"},
        {"{emitter: thieff}", "did you mean \"thief\"?"},
        {"{observer: thief}", "never has a profile"},
        {"{sense: sigth}", "did you mean \"sight\"?"},
        {"{sense: smell}", "one of sight, hearing, touch, damage, squad, scent"},
        {"{cause: smell}", "command, time"},
        {"{key: near}", "it has none"},
        {"{senses: {smell: {}}}", "sense is \"smell\""},
        {"{targets: [{target: 9}]}", "never has that entity"},
        {"{value: [9]}", "never has that entity"},
        {"{t: {min: 2, max: 1}}", "with a at most b"},
        {"{t: {mni: 2}}", "{min: a, max: b}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_outcome(run_with(scratch_format("expect: [{match: %s, lines: []}]", cases[i][0])), 2,
                       cases[i][1]);
    expect_outcome(run_with("expect: [{match: {sense: scent}, count: {min: 0}}]"), 2,
                   "checks nothing");
    cr_expect_eq(run_with("expect: [{match: {sense: scent, target: 0}, lines: []}]").status, 0);
}

Test(design, a_check_on_hidden_events_is_warned_of)
{
    static const char *const cases[][3] = {
        {"kinds: [state]", "{sense: touch}", "{state: lost}"},
        {"senses: [hearing]", "{sense: touch}", "{sense: hearing}"},
        {"phases: [active]", "{phase: instant}", "{phase: inactive}"},
        {"observers: [other]", "{observer: warden, state: lost}", "{observer: other}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        for (int shown = 0; shown < 2; shown++) {
            struct outcome run = run_with(scratch_format(
                "script: [{t: 0, entity: {name: other, profile: guard, at: [500, 0, 0]}},\n"
                "  {t: 0, subscribe: {id: some, %s}}]\nexpect: [{match: %s, lines: []}]",
                cases[i][0], cases[i][1 + shown]));
            cr_expect_eq(run.status, 0, "%s", run.err);
            cr_expect_eq(
                strstr(run.err, "a.yaml:6:18: warning: the scenario's subscriptions hide") == NULL,
                shown, "%s: %s", cases[i][1 + shown], run.err);
        }
    }
    expect_outcome(run_with("expect: [{during: [2, 3], lines: []}]"), 0,
                   "the scenario ends at 1 s");
}

Test(design, a_failed_count_says_when_the_line_did_happen)
{
    expect_outcome(run_with("expect: [{match: {sense: sight}, during: [0.5, 1], count: 1}]"), 1,
                   "outside those times, it happened at 0 s");
    expect_outcome(run_with("expect: [{match: {sense: touch}, during: [0.5, 1], count: 1}]"), 1,
                   "did not happen at any other time");
    expect_outcome(run_with("expect: [{match: {sense: sight}, count: 0}]"), 1,
                   "{t: 0, event: sense, observer: warden, target: thief");
}

Test(design, ranges_can_hold_and_can_fail)
{
    static const char *const pairs[][2] = {
        {"t: {max: 0}", "t: {min: 0.001}"},
        {"strength: {min: 0.5, max: 0.99}", "strength: {max: 0.5}"},
        {"position: [{min: 8, max: 9}, 0, 0]", "position: [{min: 9.01}, 0, 0]"},
        {"position: [9, {min: 0}, 0]", "position: [9.1, {min: 0}, 0]"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        for (int fails = 0; fails < 2; fails++)
            cr_expect_eq(run_with(scratch_format("expect: [{match: {sense: sight}, lines: [{%s}]}]",
                                                 pairs[i][fails]))
                             .status,
                         fails, "%s", pairs[i][fails]);
}

Test(design, a_bad_reaction_or_movement_names_its_cause)
{
    static const char *const cases[][2] = {
        {"{when: {stat: lost}, remove: thief}", "did you mean \"state\"?"},
        {"{t: 0, once: true, remove: thief}", "for a step that has when"},
        {"{when: {}, sound: {loudness_db: $target}}", "loudness_db is $target, which is an id"},
        {"{when: {event: state}, remove: $emitter}", "has no emitter for $emitter"},
        {"{t: 0, patrol: {id: warden, route: [], speed_mps: 1}}", "at least one place"},
        {"{t: 0, patrol: {id: warden, route: [[1, 0, 0]], facing: [[0, 0, 0]], speed_mps: 1}}",
         "facing is zero"},
        {"{t: 0, hunt: {id: thief, target: warden, speed_mps: 1}}", "a.yaml:4:"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_outcome(run_with(scratch_format("script: [%s]", cases[i][0])), 2, cases[i][1]);
}

Test(design, a_bad_include_names_its_place)
{
    expect_outcome(run_with("include: absent.yaml"), 2, "a.yaml:4:10: ");
    expect_outcome(run_with("include: a.yaml"), 2, "does this file include itself?");
    scratch_write("b.yaml", "profiles:\n  dog: {sight: {rang_m: 1}}\n");
    expect_outcome(run_with("include: b.yaml"), 2, "b.yaml:2:");
}

Test(design, a_folder_plays_whole_and_gives_a_report)
{
    cr_assert_eq(mkdir(scratch_path("all"), 0700) | mkdir(scratch_path("all/deep"), 0700), 0);
    const char *folder = scratch_path("all"), *report = scratch_path("report.xml");
    expect_outcome(RUN_PERCEPT("run", folder), 2, "it has no scenario");
    scratch_write("all/shared.yaml", "profiles: {dog: {}}\n");
    scratch_write("all/deep/good.yml", STAGE SEES);
    struct outcome quiet = RUN_PERCEPT("run", folder, "--quiet");
    cr_expect_str_eq(quiet.out, "1 of 1 scenarios passed.\n");
    scratch_write("all/<b>&.yaml", STAGE "expect: [{match: {sense: sight}, count: 2}]\n");
    expect_outcome(RUN_PERCEPT("run", folder), 1, "1 of 2 scenarios passed.");
    scratch_write("all/bad.yaml", "duration_s: soon\n");
    expect_outcome(RUN_PERCEPT("run", folder, "--junit", report), 2, "1 of 3 scenarios passed.");
    const char *read =
        "import sys, xml.etree.ElementTree as tree\n"
        "root = tree.parse(sys.argv[1]).getroot()\n"
        "print(*root.attrib.values(), *(s.get('name').split('/')[-1] for s in root))\n"
        "print(root.find('.//failure').text)";
    struct outcome parsed = run_program(WORDS("python3", "-c", read, report));
    expect_outcome(parsed, 0, "3 1 1 <b>&.yaml bad.yaml good.yml");
    expect_outcome(parsed, 0, "! expected  2 to 2 lines");
    expect_outcome(RUN_PERCEPT("run", folder, "--json"), 2, "--json is for one scenario");
}

Test(design, set_wins_over_the_file_and_its_later_edits)
{
    const char *path = scratch_write(
        "a.yaml", STAGE SEES "script: [{t: 0.5, profile: {name: guard, sight.range_m: 30}}]\n");
    cr_expect_eq(RUN_PERCEPT("run", path, "--set", "guard.sight.range_m=10").status, 0);
    expect_outcome(RUN_PERCEPT("run", path, "--set", "guard.sight.range_m=8"), 1, "happened  0");
    expect_outcome(RUN_PERCEPT("run", path, "--set", "gaurd.sight.range_m=8"), 2,
                   "did you mean \"guard\"?");
    expect_outcome(RUN_PERCEPT("run", path, path, "--set", "dog.sight.range_m=8"), 2,
                   "none of the scenarios");
}

Test(design, feel_gives_the_times_and_distances_that_the_settings_ask_for)
{
    const char *config = scratch_write(
        "a.yaml",
        "profiles: {flat: {sight: {detect_at_m: [5, 15], detect_after_s: [2, 4], range_m: 16, "
        "half_angle_deg: 55,\n"
        "  angle_falloff: 0, motion_gain: 1, interval_s: 0}, hearing: {threshold_db: 40}}}\n");
    struct outcome feel = RUN_PERCEPT("feel", "flat", "--config", config);
    const char *row = strstr(feel.out, "\n    10 m");
    cr_assert(row, "%s%s", feel.out, feel.err);
    double ahead, at_50, dim, running;
    cr_assert_eq(
        sscanf(row, " 10 m %lf %*f %lf - %*f %*f %lf %*s %*f %lf", &ahead, &at_50, &dim, &running),
        4, "%s", row);
    cr_expect(ahead == 3 && at_50 == 3 && dim >= 6 && running < 1.7, "%s", row);
    /* 40 dB above the threshold is 100 m, and 15 dB is 5.6 m. */
    expect_outcome(feel, 0, "a bottle         80 dB             100");
    expect_outcome(feel, 0, "5.6\n");
    expect_outcome(RUN_PERCEPT("feel", "percept/gaurd"), 2, "did you mean \"percept/guard\"?");
}

Test(design, a_preset_brings_its_own_senses_and_no_others)
{
    const char *form = "duration_s: 0\nentities: [{id: 1, profile: percept/%s}]\nexpect: [{match: "
                       "{sense: scent}, lines: []}]\n";
    expect_outcome(RUN_PERCEPT("run", scratch_write("a.yaml", scratch_format(form, "dog"))), 0,
                   "held");
    expect_outcome(RUN_PERCEPT("run", scratch_write("a.yaml", scratch_format(form, "guard"))), 2,
                   "sense is \"scent\"");
}

Test(design, a_size_beyond_the_limit_is_refused_as_too_large)
{
    expect_outcome(run_with("occluders: [{id: 1, box.size: [1, 1e300, 1]}]"), 2,
                   "box.size is too large");
    expect_outcome(run_with("occluders: [{id: 1, box.size: [1, 0, 1]}]"), 2, "each above 0");
}
