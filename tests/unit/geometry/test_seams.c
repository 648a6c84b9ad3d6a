#include "fixtures.h"
#include "sim/geometry/affine.h"

#include <criterion/criterion.h>

/* A closed, convex surface round the origin with no two faces in one plane. */
static struct model *ball(void)
{
    struct level level = {0};
    add_block(&level, V(-1, -1, -1), V(2, 2, 2), 8, 0);
    array_for(vertex, &level.meshes.items[0].vertices) {
        struct vec3 at = vec3_scale(vec3_unit(V(vertex->x, vertex->y, vertex->z)), 4);
        *vertex = (struct level_vertex){at.x, at.y, at.z};
    }
    return finish(&level);
}

static struct model *room(void)
{
    struct level level = {0};
    add_block(&level, V(-4, -4, -4), V(8, 8, 8), 8, 0);
    return finish(&level);
}

/* Every fourth is a vertex. */
static struct vec3 point_on_an_edge(const struct shape *shape, struct random *random)
{
    const struct level_mesh *mesh = &model_level(shape->model)->meshes.items[0];
    const uint32_t *corners =
        mesh->triangles.items[random_below(random, mesh->triangles.count)].corners;
    size_t first = random_below(random, 3);
    struct vec3 a = level_vertex_at(mesh, corners[first]);
    struct vec3 b = level_vertex_at(mesh, corners[(first + 1) % 3]);
    double share = random_below(random, 4) ? random_between(random, 0, 1) : 0;
    struct affine to_world = affine_compose(shape->center, shape->rotation, shape->size);
    return affine_point(&to_world, vec3_along(a, vec3_sub(b, a), share));
}

static void aim_at_edges(struct shape shape, int rays)
{
    struct scene *scene = scene_of(shape);
    struct eye watcher = {0};
    struct random random = {7};
    int leaks = 0, miscounts = 0;
    for (int i = 0; i < rays; i++) {
        struct vec3 eye = vec3_along(shape.center, random_point(&random, 1), i % 3 != 0);
        struct vec3 beyond = vec3_along(eye, vec3_sub(point_on_an_edge(&shape, &random), eye), 2);
        struct sight_body body = {.count = 1, .points = {beyond}};
        sight_body_finish(&body);
        struct sight_target target = {&body};
        eye_look(&watcher, scene, eye, &target, 1);
        leaks += target.open;
        miscounts += loss_between(scene, beyond, eye) != 25;
    }
    cr_expect_eq(leaks, 0, "%d rays leaked", leaks);
    cr_expect_eq(miscounts, 0, "%d rays did not count the surface once", miscounts);
    eye_free(&watcher);
    scene_destroy(scene);
    model_release(shape.model);
}

Test(seams, none_of_100000_rays_at_edges_leaks_or_counts_twice)
{
    aim_at_edges(mesh_shape(ball()), 50000);
    aim_at_edges(mesh_shape(room()), 50000);
}

Test(seams, hold_in_a_turned_and_mirrored_mesh_far_away)
{
    struct random random = {1};
    for (int i = 0; i < 2; i++) {
        struct shape shape = mesh_shape(i ? ball() : room());
        shape.center = V(8000.1, -300, -7999.7);
        shape.rotation = random_rotation(&random);
        shape.size = V(-1.3, 0.9, 2.1);
        aim_at_edges(shape, 10000);
    }
}

Test(seams, count_once_between_instances_and_between_shapes)
{
    struct level level = {0};
    add_sheet(&level, V(0, 0, 0), V(0, 1, 0), V(0, 0, 1), 1, 0);
    for (int i = 0; i < 4; i++)
        add_instance(&level, V(5, i & 1, i >> 1), UNTURNED, V(1, 1, 1), NULL);
    struct shape shape = mesh_shape(finish(&level));
    struct scene *scene = scene_of(shape);
    shape.center.z = 2;
    scene_put(scene, 1, &shape);
    scene_commit(scene);
    for (int y = 1; y < 4; y++)
        for (int z = 1; z < 8; z++) {
            struct vec3 on = V(5, y * 0.5, z * 0.5), slant = V(4, 0.25, -1);
            cr_expect_eq(loss_between(scene, V(0, on.y, on.z), V(9, on.y, on.z)), 25);
            cr_expect_eq(loss_between(scene, vec3_add(on, slant), vec3_sub(on, slant)), 25);
        }
    scene_destroy(scene);
    model_release(shape.model);
}

Test(seams, a_floor_blocks_nothing_that_lies_on_it_but_a_wall_on_it_does)
{
    struct level level = {0};
    add_sheet(&level, V(-9, 0.1, -9), V(0, 0, 18), V(18, 0, 0), 3, 0);
    add_sheet(&level, V(5, 0.1, -9), V(0, 3, 0), V(0, 0, 18), 1, 0);
    struct model *model = finish(&level);
    struct scene *scene = scene_of(mesh_shape(model));
    double floor = 0.1F;
    cr_expect_eq(loss_between(scene, V(0, 0.1, 0), V(3, 1.7, 1)), 0);
    cr_expect_eq(sight_between(scene, V(3, 1.7, 1), V(0, 0.1, 0)), 1);
    cr_expect_eq(sight_between(scene, V(0, floor, 0), V(4, floor, 1)), 1);
    cr_expect_eq(sight_between(scene, V(0, floor, 0), V(8, floor, 1)), 0);
    cr_expect_eq(sight_between(scene, V(8, floor, 1), V(0, floor, 0)), 0);
    cr_expect_eq(sight_between(scene, V(5, 1, 0), V(5, 1, 0)), 1);
    scene_destroy(scene);
    model_release(model);
}

Test(seams, a_wall_2_cm_from_a_target_is_right_8_km_out)
{
    struct level level = {0};
    add_sheet(&level, V(8000, 0, 7990), V(0, 3, 0), V(0, 0, 20), 2, 0);
    struct model *model = finish(&level);
    struct shape occluders[] = {mesh_shape(model),
                                box_shape(V(8000.001, 1, 8000), V(0.002, 4, 20), 0)};
    struct random random = {3};
    for (size_t i = 0; i < COUNT_OF(occluders); i++) {
        struct scene *scene = scene_of(occluders[i]);
        for (int ray = 0; ray < 500; ray++) {
            struct vec3 eye = vec3_add(V(7980, 1.6, 8000), random_point(&random, 9));
            double z = random_between(&random, 7995, 8005);
            cr_assert_eq(sight_between(scene, eye, V(7999.98, 1, z)), 1);
            cr_assert_eq(sight_between(scene, eye, V(8000.02, 1, z)), 0);
        }
        scene_destroy(scene);
    }
    model_release(model);
}
