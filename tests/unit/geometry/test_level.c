#include "fixtures.h"
#include "sim/geometry/model_parts.h"

#include <criterion/criterion.h>

static struct level one_block(void)
{
    struct level level = {0};
    add_block(&level, V(0, 0, 0), V(1, 2, 3), 1, 0);
    add_instance(&level, V(10, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    return level;
}

static void expect_refused(struct level *level, const char *words)
{
    struct error error = {""};
    cr_expect_not(level_check(level, &error), "%s", words);
    cr_expect(strstr(error.message, words), "%s", error.message);
    level_free(level);
    *level = one_block();
}

Test(level, refusals_name_the_place_and_the_cause)
{
    struct level level = one_block();
    level.meshes.items[0].triangles.items[2].corners[1] = 36;
    expect_refused(&level, "mesh 0: triangle 2 names vertex 36");
    level.meshes.items[0].triangles.items[3].part = 1;
    expect_refused(&level, "triangle 3 names part 1");
    level.meshes.items[0].vertices.items[5].y = NAN;
    expect_refused(&level, "vertex 5 is not a finite number");
    level.instances.items[0].mesh = 1;
    expect_refused(&level, "instance 0: it names mesh 1");
    level.instances.items[0].matrix[1][3] = INFINITY;
    expect_refused(&level, "not finite");
    level.instances.items[0].matrix[1][1] = 0;
    expect_refused(&level, "scales an axis by 0");
    level.instances.items[0].matrix[1][1] = 0;
    level.instances.items[0].matrix[0][1] = 1;
    expect_refused(&level, "cannot be inverted");
    level.instances.items[0].matrix[2][3] = LEVEL_EXTENT_LIMIT_M;
    expect_refused(&level, "reaches 100003 m");
    level_free(&level);
}

Test(level, bounds_are_those_of_the_placed_vertices)
{
    struct level level = {0};
    struct vec3 least, most;
    cr_expect_not(level_bounds(&level, &least, &most));
    add_triangle(&level, V(0, 0, 0), V(2, 0, 0), V(0, 2, 0), 0);
    double sine = sqrt((1 - sqrt(0.5)) / 2), cosine = sqrt(1 - sine * sine);
    for (int i = 0; i < 5; i++)
        add_instance(&level, V(0, 0, i), (struct quat){0, 0, sine, cosine}, V(1, 1, 1), NULL);
    cr_assert(level_bounds(&level, &least, &most));
    cr_expect(vec3_distance(least, V(-sqrt(2), 0, 0)) < 1e-9);
    cr_expect(vec3_distance(most, V(sqrt(2), sqrt(2), 4)) < 1e-9);
    cr_expect_eq(level_triangle_count(&level), 5);
    level_free(&level);
}

Test(level, flat_faces_become_one_facet_each)
{
    struct level level = one_block();
    struct model *model = finish(&level);
    cr_expect_eq(model->meshes[0].facet_count, 6);
    model_release(model);
}

Test(level, the_halves_of_a_bent_quad_share_a_facet)
{
    struct level level = {0};
    add_hills(&level, 20, 10);
    struct model *model = finish(&level);
    cr_expect_eq(model->meshes[0].facet_count, 100, "%u", model->meshes[0].facet_count);
    model_release(model);
}

Test(level, empty_and_piled_up_meshes_are_usable)
{
    struct level level = {0};
    add_mesh(&level);
    struct model *empty = finish(&level);
    for (int i = 0; i < 3000; i++)
        add_triangle(&level, V(1, -1, -1), V(1, 2, -1), V(1, i % 2 ? -1 : 2, i % 2 ? 2 : -1), 0);
    struct model *pile = finish(&level);

    struct scene *scene = scene_of(mesh_shape(empty));
    struct vec3 least, most;
    cr_expect_not(scene_mesh_bounds(scene, &least, &most));
    cr_expect_eq(sight_between(scene, V(0, 0, 0), V(2, 0, 0)), 1);
    scene_destroy(scene);
    scene = scene_of(mesh_shape(pile));
    cr_expect_eq(loss_between(scene, V(0, 0, 0), V(2, 0, 0)), 1500 * 25);
    scene_destroy(scene);
    model_release(empty);
    model_release(pile);
}

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
#include <malloc.h>

static double heap_mb(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

static void place_200000(bool as_shapes)
{
    double before = heap_mb();
    struct level level = {0};
    add_block(&level, V(0, 0, 0), V(1, 1, 1), 10, 0);
    for (int row = 0; row < 400 && !as_shapes; row++)
        for (int column = 0; column < 500; column++)
            add_instance(&level, V(column * 2, 0, row * 2), UNTURNED, V(1, 1, 1), NULL);
    struct shape shape = mesh_shape(finish(&level));
    struct scene *scene = scene_of(shape);
    for (int row = 0; row < 400 && as_shapes; row++)
        for (int column = 0; column < 500; column++) {
            shape.center = V(column * 2, 0, row * 2);
            scene_put(scene, (uint32_t)(row * 500 + column), &shape);
        }
    scene_commit(scene);
    cr_expect_lt(heap_mb() - before, 150, "%.0f MB", heap_mb() - before);
    cr_expect_eq(loss_between(scene, V(993.5, 0.5, 798.5), V(1010, 0.5, 798.5)), 75);
    cr_expect_eq(sight_between(scene, V(-1, 0.5, 401.5), V(1010, 0.5, 401.5)), 1);
    scene_destroy(scene);
    model_release(shape.model);
}

Test(level, instances_are_not_flattened)
{
    place_200000(false);
}

Test(level, shapes_share_their_mesh)
{
    place_200000(true);
}
#endif
