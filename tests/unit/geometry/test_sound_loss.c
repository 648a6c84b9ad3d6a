/* The fast trace for sound, against the exact one that follows every crossing. */
#include "sim/geometry/sound/loss.h"
#include "unit/geometry/fixtures.h"

#include <criterion/criterion.h>

enum {
    SLOTS = 12,
    MATERIALS = 4
};

static struct model *town(struct random *random, int instances)
{
    struct level level = {0};
    uint32_t part = add_part(&level, "", "");
    add_mesh(&level);
    add_hills(&level, 12, 5);
    for (int i = 0; i < 6; i++) {
        struct vec3 at = random_point(random, 5);
        add_block(&level, V(round(at.x), round(at.y), round(at.z)), V(1, 3, 2), 1 + i % 2, part);
        add_triangle(&level, at, random_point(random, 5), random_point(random, 5), part);
    }
    for (int i = 0; i < instances; i++)
        add_instance(&level, random_point(random, 4), random_rotation(random),
                     V(i % 2 ? -1 : 1, 0.5, 2), NULL);
    return finish(&level);
}

static void change_slot(struct scene *scene, struct random *random, struct model *const models[3])
{
    uint32_t slot = (uint32_t)random_between(random, 0, SLOTS);
    int kind = (int)random_between(random, 0, 8);
    struct shape shape =
        kind < 3 ? mesh_shape(models[kind]) : box_shape(random_point(random, 6), V(3, 4, 0.2), 0);
    if (slot % 2) {
        shape.center = random_point(random, 5);
        shape.rotation = random_rotation(random);
    }
    shape.material = (uint16_t)random_between(random, 0, MATERIALS);
    shape.owner = slot % 3;
    if (kind < 6)
        scene_put(scene, slot, &shape);
    else
        scene_remove(scene, slot);
    scene_commit(scene);
}

/* Half of them lie on whole metres, and so along the blocks' faces and through their edges. */
static struct vec3 end_point(struct random *random)
{
    struct vec3 at = random_point(random, 7);
    return random_between(random, 0, 1) < 0.5 ? at : V(round(at.x), round(at.y), round(at.z));
}

static void check_scene(bool portable)
{
    struct random random = {14};
    struct model *models[] = {town(&random, 0), town(&random, 0), town(&random, 3)};
    struct scene *scene = scene_of(mesh_shape(models[0]));
    if (portable)
        scene_use_portable(scene);
    set_material(scene, 1, 0, 0);
    set_material(scene, 2, 0, 3.3);
    set_material(scene, 3, 1, 11);
    struct sound_hint hint = {0};
    int within = 0, past = 0;
    for (int i = 0; i < 20000; i++) {
        if (i % 100 == 99)
            change_slot(scene, &random, models);
        struct vec3 from = end_point(&random), to = end_point(&random);
        struct ray_filter filter = RAY_FILTER_ALL;
        filter.owners[0] = (uint64_t)i % 3;
        double exact_db = scene_sound_loss_db(scene, from, to, &filter);
        const double limits_db[] = {0, exact_db * 0.99, exact_db, random_between(&random, 0, 90)};
        for (size_t j = 0; j < COUNT_OF(limits_db); j++) {
            double loss_db = scene_sound_loss_within(scene, from, to, &filter, limits_db[j], &hint);
            if (loss_db != (exact_db > limits_db[j] ? INFINITY : exact_db))
                cr_assert_fail("line %d: %g, not %g within %g", i, loss_db, exact_db, limits_db[j]);
            within += loss_db > 0 && isfinite(loss_db);
            past += !isfinite(loss_db);
        }
    }
    cr_assert(within > 10000 && past > 10000, "%d and %d", within, past);
    scene_destroy(scene);
    for (size_t i = 0; i < COUNT_OF(models); i++)
        model_release(models[i]);
}

Test(sound_loss, is_exact_up_to_its_limit_whatever_the_hint)
{
    check_scene(false);
    check_scene(true);
}
