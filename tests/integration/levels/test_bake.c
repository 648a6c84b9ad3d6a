/* `percept cook --walkable`, and scenarios on what it makes. */
#include "bake/recast.h"
#include "integration/support/process.h"
#include "unit/import/checks.h"

/* A floor of 10 by 10 m, and a wall along x = 5 from z = 0 to z = 8. */
#define YARD                                                                                       \
    "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nv 5 0 0\nv 5 0 8\nv 5 4 8\nv 5 4 0\nf 5 6 7 8\n"
#define FLOOR "f 1 2 3 4\n"
#define FLOOR_UPSIDE_DOWN "f 4 3 2 1\n"

static void needs_recast(void)
{
    if (!recast_is_present())
        cr_skip_test("this build has no Recast");
}

static struct outcome cook(const char *obj, const char *flag)
{
    return RUN_PERCEPT("cook", scratch_write("yard.obj", obj), "-o", scratch_path("yard.plevel"),
                       "--walkable", flag);
}

static double baked_m2(const char *obj, const char *flag)
{
    struct outcome cooked = cook(obj, flag);
    cr_assert_eq(cooked.status, 0, "%s", cooked.err);
    const char *area = strstr(cooked.out, ", and ");
    cr_assert(area, "%s", cooked.out);
    return strtod(area + strlen(", and "), NULL);
}

Test(bake, keeps_the_agent_clear_of_walls_and_edges)
{
    needs_recast();
    double narrow_m2 = baked_m2(YARD FLOOR, "--agent-radius=0.2");
    cr_expect(narrow_m2 > 80 && narrow_m2 < 92, "%g", narrow_m2);
    cr_expect_eq(baked_m2(YARD FLOOR_UPSIDE_DOWN, "--agent-radius=0.2"), narrow_m2);
    cr_expect_lt(baked_m2(YARD FLOOR, "--agent-radius=0.6"), narrow_m2 - 15);
    expect_text(RUN_PERCEPT("info", scratch_path("yard.plevel")).out, "walkable ");
}

Test(bake, takes_the_slope_the_height_and_the_step)
{
    needs_recast();
    const char *ramp = "v 0 0 0\nv 0 0 10\nv 10 7 10\nv 10 7 0\n" FLOOR; /* of 35 degrees */
    cr_expect_gt(baked_m2(ramp, "--agent-slope=40"), 80);
    expect_text(cook(ramp, "--agent-slope=30").err, "yard.obj: nowhere in it is walkable");
    const char *attic = YARD FLOOR "v 0 1.5 0\nv 0 1.5 10\nv 10 1.5 10\nv 10 1.5 0\nf 12 11 10 9\n";
    cr_expect_gt(baked_m2(attic, "--agent-height=1.2"), 80);
    cr_expect_eq(cook(attic, "--agent-height=1.8").status, 2);
    const char *terrace = YARD FLOOR "v 10 .4 0\nv 10 .4 10\nv 15 .4 10\nv 15 .4 0\nf 9 10 11 12\n";
    cr_expect_gt(baked_m2(terrace, "--agent-step=0.5"), baked_m2(terrace, "--agent-step=0.2") + 3);
}

Test(bake, refuses_flags_that_cannot_be_meant)
{
    expect_text(cook(YARD FLOOR, "--agent-radius=20").err, "--agent-radius");
    expect_text(cook(YARD FLOOR, "--agent-step=2").err, "less than --agent-height");
    expect_text(RUN_PERCEPT("cook", scratch_path("yard.obj"), "-o", scratch_path("yard.plevel"),
                            "--agent-step=0.3")
                    .err,
                "without --walkable");
}

static const char *scenario_on(const char *level)
{
    return scratch_write(
        "yard.yaml",
        scratch_format(
            "duration_s: 1\n%s\n"
            "profiles: {guard: {hearing: {routes: walkable}}}\n"
            "entities: [{id: 1, team: 1, profile: guard, at: [2, 0, 5]}]\n"
            "expect: [{match: {sense: hearing}, lines: [{level_db: {min: 40, max: 44}}]}]\n",
            level));
}

#define BOTTLE "{t: 0.5, sound: {at: [8, 0, 5], loudness_db: 65}}"

Test(bake, gives_a_level_that_carries_sound_in_a_match_and_in_its_recording)
{
    needs_recast();
    baked_m2(YARD FLOOR, "--agent-radius=0.2");
    const char *recording = scratch_path("yard.prec");
    struct outcome run = RUN_PERCEPT("run", scenario_on("level: yard.plevel\nscript: [" BOTTLE "]"),
                                     "--record", recording);
    cr_assert_eq(run.status, 0, "%s", run.err);
    struct outcome replay = RUN_PERCEPT("replay", recording);
    cr_expect_eq(replay.status, 0, "%s%s", replay.out, replay.err);
}

Test(bake, is_not_needed_for_a_scenario_with_a_navigation_mesh_of_its_own)
{
    scratch_write("yard.obj", YARD FLOOR);
    scratch_write("navmesh.obj", YARD FLOOR);
    const char *recording = scratch_path("yard.prec");
    struct outcome run = RUN_PERCEPT(
        "run",
        scenario_on("level: yard.obj\n"
                    "script: [{t: 0, walkable: {id: 1, mesh: {file: navmesh.obj}}}, " BOTTLE "]"),
        "--record", recording);
    cr_assert_eq(run.status, 0, "%s", run.err);
    struct outcome replay = RUN_PERCEPT("replay", recording);
    cr_expect_eq(replay.status, 0, "%s%s", replay.out, replay.err);
}
