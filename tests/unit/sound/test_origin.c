/* A sound that starts on a surface, or just inside it, starts on its nearest open side. */
#include "unit/sound/site.h"

enum {
    WEST = 1,
    EAST = 2
};

static struct sim_stage two_ears(struct vec3 west, struct vec3 east)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=ear " EARS_ONLY);
    give(&stage, "entity id=%d profile=ear at=%g,%g,%g", WEST, west.x, west.y, west.z);
    give(&stage, "entity id=%d profile=ear at=%g,%g,%g", EAST, east.x, east.y, east.z);
    return stage;
}

/* A bit for each ear that hears it unmuffled. */
static int heard_in_full(struct sim_stage *stage, struct vec3 at)
{
    give(stage, "sound loudness_db=65 at=%g,%g,%g", at.x, at.y, at.z);
    step(stage, 0);
    return (level_at(stage, WEST) > 40 ? WEST : 0) | (level_at(stage, EAST) > 40 ? EAST : 0);
}

static void place(struct sim_stage *stage, struct level *level)
{
    struct model *model = finish(level);
    give(stage, "occluder id=9 mesh.id=1");
    with_model(stage, model);
    step(stage, 0);
    model_release(model);
}

static void check_wall(struct sim_stage *stage, double half_m)
{
    for (int depth_cm = -3; depth_cm < 5 && depth_cm < 100 * half_m; depth_cm++) {
        double depth_m = depth_cm / 100.0;
        cr_assert_eq(heard_in_full(stage, V(depth_m - half_m, 1, 0.3)), WEST, "%g", depth_m);
        cr_assert_eq(heard_in_full(stage, V(half_m - depth_m, 1, 0.3)), EAST, "%g", depth_m);
    }
    if (half_m > 0.06)
        cr_assert_eq(heard_in_full(stage, V(0.06 - half_m, 1, 0.3)), 0);
    stage_close(stage);
}

Test(sound_origin, leaves_a_box_or_a_mesh_wall_by_the_nearer_face)
{
    static const double halves_m[] = {0.015, 0.1, 2};
    for (size_t i = 0; i < COUNT_OF(halves_m); i++) {
        double half_m = halves_m[i];
        struct sim_stage stage = two_ears(V(-5, 0, 0), V(5, 0, 0));
        give_block(&stage, 1, V(-half_m, 0, -9), V(half_m, 4, 9), "");
        check_wall(&stage, half_m);

        struct level level = {0};
        uint32_t part = add_part(&level, "", "");
        add_mesh(&level);
        add_block(&level, V(-half_m, 0, -9), V(2 * half_m, 4, 18), 1, part);
        add_sheet(&level, V(-9, 0, -9), V(0, 0, 18), V(18, 0, 0), 1, part);
        stage = two_ears(V(-5, 0, 0), V(5, 0, 0));
        place(&stage, &level);
        check_wall(&stage, half_m);
    }
}

Test(sound_origin, stays_on_its_own_side_of_a_wall_that_is_one_plane)
{
    struct level level = {0};
    uint32_t part = add_part(&level, "", "");
    add_mesh(&level);
    add_sheet(&level, V(0, 0, -9), V(0, 4, 0), V(0, 0, 18), 1, part);
    add_sheet(&level, V(-9, 0, -9), V(0, 0, 18), V(18, 0, 0), 1, part);
    struct sim_stage stage = two_ears(V(-5, 0, 0), V(5, 0, 0));
    place(&stage, &level);
    cr_assert_eq(heard_in_full(&stage, V(-0.02, 1, 0)), WEST);
    cr_assert_eq(heard_in_full(&stage, V(0.02, 1, 0)), EAST);
    stage_close(&stage);
}

Test(sound_origin, comes_up_through_any_slope_whichever_way_it_faces)
{
    struct random random = {2};
    for (int i = 0; i < 40; i++) {
        struct vec3 along_x = V(40, random_between(&random, -20, 20), 0);
        struct vec3 along_z = V(0, random_between(&random, -20, 20), 40);
        struct vec3 normal = vec3_unit(vec3_cross(along_z, along_x));
        struct level level = {0};
        add_mesh(&level);
        add_sheet(&level, vec3_scale(vec3_add(along_x, along_z), -0.5), i % 2 ? along_x : along_z,
                  i % 2 ? along_z : along_x, 1, add_part(&level, "", ""));
        struct sim_stage stage = two_ears(V(0, 3, 0), V(0, -6, 0));
        place(&stage, &level);
        cr_assert_eq(heard_in_full(&stage, V(0, 0, 0)), WEST, "slope %d", i);
        cr_assert_eq(heard_in_full(&stage, vec3_scale(normal, -0.045)), WEST, "slope %d", i);
        cr_assert_eq(heard_in_full(&stage, vec3_scale(normal, -0.06)), EAST, "slope %d", i);
        stage_close(&stage);
    }
}

Test(sound_origin, is_found_for_a_steady_sound_and_in_a_corner)
{
    struct sim_stage stage = two_ears(V(-5, 0, 0), V(5, 0, 0));
    give_block(&stage, 1, V(0, -1, -9), V(1, 4, 9), "");
    give_block(&stage, 2, V(-9, -1, -9), V(9, 0, 9), "");
    cr_assert_eq(heard_in_full(&stage, V(0.02, -0.02, 0)), WEST);
    give(&stage, "profile name=ear affiliation=neutral");
    give(&stage, "entity id=3 at=0.02,0,0 passive_db=65");
    step(&stage, 1);
    cr_assert(level_at(&stage, WEST) > 50 && level_at(&stage, EAST) < 40);
    stage_close(&stage);
}
