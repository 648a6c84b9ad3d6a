/* Embree shares no code with the kernel, so it also checks the tests that define an answer. */
#include "bench/embree.h"
#include "fixtures.h"
#include "import/import.h"

#include <criterion/criterion.h>

enum {
    WALKS = 2000,
    STRIDES = 10,
    POINTS = 3
};

/* Somewhere just off a surface, as agents are. */
static struct vec3 near_a_vertex(const struct soup *soup, struct random *random)
{
    struct level_vertex vertex = soup->vertices.items[random_below(random, soup->vertices.count)];
    return vec3_add(V(vertex.x, vertex.y + 1, vertex.z), random_point(random, 2));
}

static void compare_with_embree(struct model *model)
{
    struct soup soup = soup_of(model_level(model));
    struct embree *embree = embree_create(&soup);
    cr_assert_not_null(embree);
    struct scene *scene = scene_of(mesh_shape(model));
    struct eye watcher = {0};
    struct random random = {11};
    int blocked = 0, differences = 0;
    for (int traversal = 0; traversal < WALKS; traversal++) {
        struct vec3 eye = near_a_vertex(&soup, &random), step = random_point(&random, 0.1);
        struct vec3 target = vec3_add(eye, random_point(&random, 8));
        for (int stride = 0; stride < STRIDES; stride++) {
            eye = vec3_add(eye, step);
            struct sight_body body = {.count = POINTS};
            struct sight_target seen = {&body};
            struct vec3 *points = body.points;
            for (int i = 0; i < POINTS; i++)
                points[i] = vec3_along(target, V(0, 0.6, 0), i);
            sight_body_finish(&body);
            eye_look(&watcher, scene, eye, &seen, 1);
            for (int i = 0; i < POINTS; i++) {
                bool hidden = !(seen.open >> i & 1);
                blocked += hidden;
                if (hidden != embree_blocks(embree, eye, points[i]))
                    cr_assert(++differences < 10 && soup_grazes(&soup, eye, points[i]),
                              "walk %d, stride %d, point %d", traversal, stride, i);
            }
        }
    }
    int rays = WALKS * STRIDES * POINTS;
    cr_expect(blocked > rays / 10 && blocked < rays * 9 / 10, "%d blocked", blocked);
    eye_free(&watcher);
    scene_destroy(scene);
    embree_destroy(embree);
    soup_free(&soup);
    model_release(model);
}

Test(embree, agrees_on_scattered_instances)
{
    struct random random = {5};
    struct level level = {0};
    add_block(&level, V(0, 0, 0), V(1, 2, 3), 2, 0);
    for (int i = 0; i < 300; i++) {
        struct vec3 at = random_point(&random, 20);
        add_instance(&level, at, random_rotation(&random), V(i % 2 ? -1 : 2, 1, 1), NULL);
    }
    compare_with_embree(finish(&level));
}

Test(embree, agrees_on_an_openarena_map)
{
    const char *path = getenv("PERCEPT_TEST_MAP");
    if (!path)
        cr_skip_test("openarena-081-maps is not installed");
    struct level level = {0};
    struct error error;
    cr_assert(import_level(path, &(struct import_options){0}, &level, NULL, &error), "%s",
              error.message);
    compare_with_embree(finish(&level));
}

Test(embree, only_a_ray_within_a_millimetre_is_excused)
{
    struct level level = {0};
    add_triangle(&level, V(0, 0, 0), V(0, 4, 0), V(0, 0, 4), 0);
    struct model *model = finish(&level);
    struct soup soup = soup_of(model_level(model));
    cr_expect(soup_grazes(&soup, V(-1, 0.0009, 1), V(1, 0.0009, 1)));
    cr_expect(soup_grazes(&soup, V(-1, 1, 1), V(0.0009, 1, 1)));
    cr_expect_not(soup_grazes(&soup, V(-1, 0.0011, 1), V(1, 0.0011, 1)));
    cr_expect_not(soup_grazes(&soup, V(-1, 1, 1), V(0.0011, 1, 1)));
    soup_free(&soup);
    model_release(model);
}
