/* Capsules, cylinders and hulls, against definitions that share no code with them. */
#include "fixtures.h"
#include "sim/geometry/solid.h"

#include <criterion/criterion.h>

enum {
    STEPS = 2000
};

static bool is_inside(const struct shape *shape, struct vec3 point)
{
    struct quat back = shape->rotation;
    back.w = -back.w;
    struct vec3 at = quat_rotate(back, vec3_sub(point, shape->center));
    if (shape->kind == SHAPE_HULL) /* an octahedron */
        return fabs(at.x / shape->size.x) + fabs(at.y / shape->size.y) +
                   fabs(at.z / shape->size.z) <
               1;
    if (shape->kind == SHAPE_CYLINDER)
        return hypot(at.x, at.z) < shape->radius_m && fabs(at.y) < shape->height_m / 2;
    double past_axis = fmax(0, fabs(at.y) - fmax(0, shape->height_m / 2 - shape->radius_m));
    return hypot(hypot(at.x, at.z), past_axis) < shape->radius_m;
}

static double sampled_depth_m(const struct shape *shape, struct vec3 from, struct vec3 to)
{
    int inside = 0;
    for (int i = 0; i < STEPS; i++)
        inside += is_inside(shape, vec3_along(from, vec3_sub(to, from), (i + 0.5) / STEPS));
    return vec3_distance(from, to) * inside / STEPS;
}

/* In smoke that halves sight in each metre, the transmittance tells the depth. */
static void expect_depths(struct shape shape)
{
    struct random random = {7};
    struct scene *scene = scene_create();
    scene_set_material(scene, 0, &(struct material){1, 0.5, 0, UINT32_MAX});
    int crossed = 0;
    for (int i = 0; i < 400; i++) {
        shape.center = random_point(&random, 1);
        shape.rotation = i % 2 ? random_rotation(&random) : UNTURNED;
        scene_put(scene, 0, &shape);
        scene_commit(scene);
        struct vec3 from = random_point(&random, 2.5), to = random_point(&random, 2.5);
        if (i % 8 == 0) /* along the axis */
            to = V(from.x, to.y, from.z);
        if (i % 8 == 2) /* square to it */
            to.y = from.y;
        double depth_m = sampled_depth_m(&shape, from, to);
        cr_assert_float_eq(-log2(sight_between(scene, from, to)), depth_m, 0.01, "ray %d", i);
        struct chord chord;
        cr_assert_eq(solid_meets_segment(&shape, from, from, &chord), is_inside(&shape, from));
        cr_assert_eq(shape_distance_m(&shape, from) == 0, is_inside(&shape, from));
        cr_assert(!is_inside(&shape, from) ||
                  vec3_distance(from, shape.center) <= shape_reach_m(&shape));
        crossed += depth_m > 0;
    }
    cr_expect(crossed > 40 && crossed < 360, "%d", crossed);
    scene_destroy(scene);
}

Test(solids, capsules_and_cylinders_have_the_right_depth)
{
    expect_depths((struct shape){SHAPE_CAPSULE, .radius_m = 1, .height_m = 4});
    expect_depths((struct shape){SHAPE_CAPSULE, .radius_m = 1.5, .height_m = 1});
    expect_depths((struct shape){SHAPE_CYLINDER, .radius_m = 1.2, .height_m = 3});
}

Test(solids, a_stretched_hull_ignores_inner_repeated_and_coplanar_points)
{
    const struct vec3 points[] = {{0, 0, 0},         {0, 0, 0},  {0.5, 0.5, 0}, {1, 0, 0},
                                  {0.25, 0.25, 0.5}, {-1, 0, 0}, {0, 1, 0},     {0, -1, 0},
                                  {0, 0, 1},         {0, 0, -1}, {1, 0, 0}};
    struct hull *hull = hull_build(points, COUNT_OF(points));
    cr_assert_eq(hull->planes.count, 8);
    expect_depths((struct shape){SHAPE_HULL, .size = {3, -2, 1.5}, .hull = hull});
    hull_destroy(hull);
}

Test(solids, the_largest_hull_touches_all_its_points)
{
    static struct vec3 points[HULL_POINTS_MAX];
    struct random random = {3};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = vec3_add(V(9000, 0, -50), vec3_unit(random_point(&random, 1)));
    struct hull *hull = hull_build(points, COUNT_OF(points));
    for (size_t i = 0; i < COUNT_OF(points); i += 16) {
        double highest = -INFINITY;
        array_for(plane, &hull->planes)
            highest = fmax(highest, vec3_dot(plane->normal, points[i]) + plane->offset);
        cr_assert_float_eq(highest, 0, 4e-6);
    }
    hull_destroy(hull);
}

Test(solids, a_flat_hull_blocks_and_a_straight_one_is_refused)
{
    struct hull *hull = hull_build((struct vec3[]){{0, 0, 0}, {0, 2, 0}, {0, 2, 2}, {0, 0, 2}}, 4);
    struct scene *scene =
        scene_of((struct shape){SHAPE_HULL, .rotation = UNTURNED, .size = {1, 1, 1}, .hull = hull});
    cr_expect_eq(sight_between(scene, V(-5, 1.9, 1.9), V(5, 1.9, 1.9)), 0);
    cr_expect_eq(sight_between(scene, V(-5, 2.1, 1.9), V(5, 2.1, 1.9)), 1);
    scene_destroy(scene);
    hull_destroy(hull);
    cr_expect_null(hull_build((struct vec3[]){{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {1, 1, 1}}, 4));
}

Test(solids, tell_their_distance_and_a_mesh_its_inside)
{
    struct shape shape = box_shape(V(10, 0, 0), V(2, 2, 2), 0);
    cr_expect_float_eq(shape_distance_m(&shape, V(14, 5, 0)), 5, 1e-12);
    shape = (struct shape){SHAPE_CYLINDER, .rotation = UNTURNED, .radius_m = 1, .height_m = 2};
    cr_expect_float_eq(shape_distance_m(&shape, V(0, -5, 4)), 5, 1e-12);
    struct level level = {0};
    add_block(&level, V(0, 0, 0), V(2, 2, 2), 2, 0);
    add_block(&level, V(0, 4, 0), V(2, 2, 2), 1, 0);
    shape = mesh_shape(finish(&level));
    for (int y = -1; y <= 7; y += 2)
        cr_expect_eq(shape_distance_m(&shape, V(1, y, 1)) == 0, y == 1 || y == 5);
    model_release(shape.model);
}
