/* `percept coverage`, on yards whose answers are known. */
#include "integration/support/process.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#define YARD                                                                                       \
    "duration_s: 20\ntick_hz: 20\n"                                                                \
    "entities: [{id: 1, team: 1, profile: percept/guard, at: [0.5, 0, 0.5]}]\n"                    \
    "occluders:\n"                                                                                 \
    "  - {id: 1, box: {center: [8, -0.5, 0], size: [24, 1, 12]}}\n"                                \
    "  - {id: 2, box: {center: [6, 0.6, 3.5], size: [0.3, 1.2, 3]}}\n"                             \
    "  - {id: 3, box: {center: [6, 1.5, -3.5], size: [0.3, 3, 3]}}\n"

static json_t *parse(struct outcome run)
{
    cr_assert_eq(run.status, 0, "%s", run.err);
    json_t *coverage = json_loads(run.out, 0, NULL);
    cr_assert(coverage, "%.200s", run.out);
    return coverage;
}

static double seconds_at(const json_t *coverage, double x, double z, const char *key)
{
    size_t i;
    const json_t *place;
    json_array_foreach(json_object_get(coverage, "places"), i, place) {
        const json_t *at = json_object_get(place, "at"), *value = json_object_get(place, key);
        if (fabs(json_number_value(json_array_get(at, 0)) - x) < 0.5 &&
            fabs(json_number_value(json_array_get(at, 2)) - z) < 0.5)
            return json_is_null(value) ? INFINITY : json_number_value(value);
    }
    cr_assert_fail("no place is at %g, %g", x, z);
    return 0;
}

Test(coverage, times_are_those_of_the_guards_profile_and_cover_is_blind)
{
    const char *yard = scratch_write("yard.yaml", YARD);
    json_t *standing = parse(RUN_PERCEPT("coverage", yard, "--json"));
    cr_expect_float_eq(seconds_at(standing, 5.5, 0.5, "longest_s"), 1, 0.2);
    cr_expect_float_eq(seconds_at(standing, 15.5, 0.5, "longest_s"), 3, 0.2);
    cr_expect_float_eq(seconds_at(standing, 15.5, 0.5, "shortest_s"), 3, 0.2, "no alert builds up");
    cr_expect(isinf(seconds_at(standing, -2.5, 0.5, "longest_s")), "behind the guard");
    cr_expect(isinf(seconds_at(standing, 7.5, -4.5, "longest_s")), "behind the wall");
    cr_expect_lt(seconds_at(standing, 7.5, 4.5, "longest_s"), 20, "behind the low wall");
    cr_expect_eq(json_array_size(json_object_get(standing, "storeys")), 1);

    json_t *crouched = parse(RUN_PERCEPT("coverage", yard, "--json", "--stance", "crouched"));
    cr_expect(isinf(seconds_at(crouched, 7.5, 4.5, "longest_s")));
    json_decref(standing);
    json_decref(crouched);
}

Test(coverage, a_guard_who_turns_away_leaves_a_longer_time)
{
    const char *yard =
        scratch_write("yard.yaml", YARD "script:\n"
                                        "  - {t: 4, entity: {id: 1, facing: [-1, 0, 0]}}\n"
                                        "  - {t: 14, entity: {id: 1, facing: [1, 0, 0]}}\n");
    json_t *coverage = parse(RUN_PERCEPT("coverage", yard, "--json"));
    cr_expect_float_eq(seconds_at(coverage, 5.5, 0.5, "shortest_s"), 1, 0.2);
    cr_expect_float_eq(seconds_at(coverage, 5.5, 0.5, "longest_s"), 11.3, 0.7);
    json_decref(coverage);
}

Test(coverage, the_manuals_warehouse_has_two_storeys_and_a_picture)
{
    const char *path = scratch_path("map.png");
    struct outcome run =
        RUN_PERCEPT("coverage", source_path("docs/examples/warehouse.yaml"), "--json", "-o", path);
    if (strstr(run.err, "no libgd"))
        cr_skip_test("this build cannot draw");
    json_t *coverage = parse(run);
    cr_expect_eq(json_array_size(json_object_get(coverage, "storeys")), 2);
    cr_expect_eq(memcmp(scratch_read(path, NULL), "\x89PNG", 4), 0);
    json_decref(coverage);
}

static void expect_error(struct outcome run, const char *cause)
{
    cr_expect(run.status == 2 && strstr(run.err, cause), "%d: %s", run.status, run.err);
}

Test(coverage, what_cannot_be_measured_is_an_error_that_says_why)
{
    expect_error(RUN_PERCEPT("coverage", scratch_write("empty.yaml", "duration_s: 1\n")),
                 "walkable");
    expect_error(RUN_PERCEPT("coverage", scratch_write("yard.yaml", YARD), "--stance", "crouch"),
                 "crouched");
}
