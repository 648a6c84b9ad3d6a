/* `percept info`, `cook` and `los` on the files of tests/levels. */
#include "import/importer.h"
#include "integration/support/process.h"
#include "unit/import/checks.h"

#include <jansson.h>

#define RAYS level_path("yard-rays.csv")

static const char *level_path(const char *name)
{
    return source_path(scratch_format("tests/levels/%s", name));
}

static struct outcome succeeded(struct outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
    return outcome;
}

static void expect_refused(struct outcome outcome, const char *cause)
{
    cr_expect_eq(outcome.status, 2, "%s%s", outcome.out, outcome.err);
    cr_expect_str_empty(outcome.out);
    expect_text(outcome.err, cause);
}

static void expect_info(struct outcome outcome, int triangles, const double bounds[6],
                        double within)
{
    json_t *info = json_loads(succeeded(outcome).out, 0, NULL);
    int count;
    double got[6];
    cr_assert_eq(json_unpack(info, "{si s[fff] s[fff] s[!]}", "triangles", &count, "min", got,
                             got + 1, got + 2, "max", got + 3, got + 4, got + 5, "warnings"),
                 0, "%s", outcome.out);
    cr_expect_eq(count, triangles);
    for (int i = 0; i < 6; i++)
        cr_expect_float_eq(got[i], bounds[i], within, "%s", outcome.out);
    json_decref(info);
}

static void expect_yard(const char *name, const char *coordinates, const char *scale)
{
    static const double bounds[] = {-10, -0.5, -20, 30, 3, 20};
    double within = strstr(name, "quantized") ? 0.011 : 0.01;
    const char *raw = level_path(name), *cooked = scratch_path("yard.plevel");
    const char *axes = scratch_format("--level-coordinates=%s", coordinates);
    const char *size = scratch_format("--level-scale=%s", scale);
    expect_info(RUN_PERCEPT("info", raw, "--json", axes, size), 102, bounds, within);
    struct outcome rays = succeeded(RUN_PERCEPT("los", raw, RAYS, axes, size));
    expect_text(rays.err, "20 of 20 rays agree");
    succeeded(RUN_PERCEPT("cook", raw, "-o", cooked, axes, size));
    expect_info(RUN_PERCEPT("info", cooked, "--json"), 102, bounds, within);
    cr_expect_str_eq(succeeded(RUN_PERCEPT("los", cooked, RAYS)).out, rays.out);
}

Test(levels, every_export_of_the_yard_is_the_yard)
{
    static const char *const names[] = {
        "yard.obj",           "yard.glb",           "yard.gltf",       "yard-embedded.gltf",
        "yard-instanced.glb", "yard-quantized.glb", "yard-meshopt.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_yard(names[i], "gltf", "1");
    expect_yard("yard-z-up-cm.obj", "blender", "0.01");
}

Test(levels, other_formats_go_through_assimp_or_say_that_they_need_it)
{
    static const char *const cases[][2] = {
        {"yard.stl", "Assimp"}, {"yard.fbx", "Assimp"}, {"yard-draco.glb", "Draco"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (assimp_reads(".fbx"))
            expect_yard(cases[i][0], "gltf", "1");
        else
            expect_refused(RUN_PERCEPT("info", level_path(cases[i][0])), cases[i][1]);
    }
}

Test(levels, the_small_obj_files_give_their_right_results)
{
    const char *rays = scratch_write("rays.csv", "4,1,0,6,1,0,blocked\n6,1,0,9,1,0,clear\n"
                                                 "9,1,0,11,1,0,blocked\n");
    const char *walls = level_path("relative-indices.obj"),
               *commas = level_path("decimal-commas.obj");
    for (int pass = 0; pass < 2; pass++) {
        expect_info(RUN_PERCEPT("info", walls, "--json"), 4, (double[]){5, 0, -2, 10, 3, 2}, 0);
        expect_info(RUN_PERCEPT("info", commas, "--json"), 1, (double[]){5.5, 0, -2, 5.5, 3, 2}, 0);
        succeeded(RUN_PERCEPT("los", walls, rays));
        succeeded(RUN_PERCEPT("cook", walls, "-o", scratch_path("walls.plevel")));
        succeeded(RUN_PERCEPT("cook", commas, "-o", scratch_path("commas.plevel")));
        walls = scratch_path("walls.plevel");
        commas = scratch_path("commas.plevel");
    }
    expect_refused(RUN_PERCEPT("cook", level_path("bad-index.obj"), "-o", walls),
                   "bad-index.obj:4: a face has the index 9");
    succeeded(RUN_PERCEPT("los", walls, rays));
}

Test(levels, los_names_the_nearest_blocker_and_each_disagreement)
{
    const char *rays =
        scratch_write("rays.csv", "1200,800,150,3000,800,150,clear\n"
                                  "2200,800,150,0,800,150,blocked\n0,0,100,0,0,500,blocked\n");
    struct outcome outcome =
        RUN_PERCEPT("los", level_path("yard.glb"), rays, "--coordinates=unreal");
    cr_expect_eq(outcome.status, 1);
    cr_expect_str_eq(outcome.out, "blocked pillar_c\nblocked pillar_d\nclear\n");
    expect_text(outcome.err, "rays.csv:1: expected clear, but it is blocked by \"pillar_c\"");
    expect_text(outcome.err, "rays.csv:3: expected blocked, but it is clear");
    expect_text(outcome.err, "2 of 3 rays disagree");
}

Test(levels, los_maps_names_to_materials)
{
    const char *rays = scratch_write("rays.csv", "0,1.5,8,30,1.5,8\n10,1,12,10,-1,12\n");
    const char *config = scratch_write("config.yaml", "materials: {glass: {sight: 1}}\n"
                                                      "level_materials:\n"
                                                      "  - {object: PILLAR_A, material: glass}\n"
                                                      "  - {object: pillar_c, material: default}\n"
                                                      "  - {source: st*, material: ignore}\n");
    const char *yard = level_path("yard.glb");
    cr_expect_str_eq(succeeded(RUN_PERCEPT("los", yard, rays, "--config", config)).out,
                     "blocked pillar_c\nclear\n");
    config = scratch_write("config.yaml", "level_materials:\n  - {material: glas}\n");
    expect_refused(RUN_PERCEPT("los", yard, rays, "--config", config), "config.yaml:2");
}

Test(levels, a_wall_2_cm_from_a_target_is_right_8_km_out)
{
    /* The triangle at the origin keeps the level from being stored about the wall. */
    const char *wall =
        scratch_write("far.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\no wall\n"
                                 "v 8000.013 0 7998\nv 8000.013 0 8002\n"
                                 "v 8000.013 3 8002\nv 8000.013 3 7998\nf 4 5 6 7\n");
    const char *rays = scratch_write("rays.csv", "7990,1.6,8000,8000.033,1,8000.5,blocked\n"
                                                 "7990,1.6,8000,7999.993,1,8000.5,clear\n"
                                                 "0,1.6,0,8000.033,1,8000.5,blocked\n"
                                                 "0,1.6,0,7999.993,1,8000.5,clear\n");
    succeeded(RUN_PERCEPT("los", wall, rays));
    succeeded(RUN_PERCEPT("cook", wall, "-o", scratch_path("far.plevel")));
    const char *scenario = scratch_write(
        "far.yaml", "duration_s: 0.2\nlevel: far.plevel\nprofiles: {guard: {}}\nentities:\n"
                    "  - {id: 1, at: [7990, 0, 8000], profile: guard}\n"
                    "  - {id: 2, at: [8000.033, 0, 8000.5]}\n  - {id: 3, at: [7999.993, 0, 7999]}\n"
                    "expect:\n  - {match: {event: sense, target: 2}, count: [0, 0]}\n"
                    "  - {match: {event: sense, target: 3, sense: sight}, count: [1, 1]}\n");
    succeeded(RUN_PERCEPT("run", scenario));
    expect_refused(RUN_PERCEPT("info", wall, "--level-scale=20"), "the limit is 100000 m");
}

Test(levels, info_warns_of_wrong_units_and_axes)
{
    const char *out = succeeded(RUN_PERCEPT("info", level_path("yard-z-up-cm.obj"))).out;
    expect_text(out, "100 times too large");
    expect_text(out, "standing on its side");
    expect_text(out, "objects    9: arch, floor, mirrored_wall, pillar_a");
    out = succeeded(RUN_PERCEPT("info", level_path("yard-v1.plevel"), "--level-scale=0.01",
                                "--level-coordinates=unreal"))
              .out;
    expect_text(out, "100 times too small");
    expect_text(out, "\"unreal\" is not applied");
}

Test(levels, cook_does_not_replace_a_source)
{
    const char *text = scratch_read(level_path("yard.obj"), NULL);
    const char *path = scratch_write("yard.obj", text);
    expect_refused(RUN_PERCEPT("cook", path, "-o", path), "not replaced");
    cr_expect_str_eq(scratch_read(path, NULL), text);
    expect_refused(RUN_PERCEPT("cook", path), "-o FILE");
}
