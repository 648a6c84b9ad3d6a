#include "fixtures.h"

#include <criterion/criterion.h>

static const struct vec3 west = {-10, 0.3, 0.1}, east = {10, 0.3, 0.1};

static void add_pane(struct level *level, double x, double facing, uint32_t part)
{
    add_sheet(level, V(x, -1, -facing), V(0, 2, 0), V(0, 0, 2 * facing), 1, part);
}

static void expect_translucent(struct model *model, struct vec3 scale, double sight, double loss_db)
{
    struct shape shape = mesh_shape(model);
    shape.size = scale;
    struct scene *scene = scene_of(shape);
    set_material(scene, 0, 0.5, 10);
    cr_expect_eq(sight_between(scene, west, east), sight);
    cr_expect_eq(sight_between(scene, east, west), sight);
    cr_expect_eq(loss_between(scene, west, east), loss_db);
    scene_destroy(scene);
    model_release(model);
}

Test(materials, a_slab_and_a_plane_each_count_once)
{
    struct level level = {0};
    add_pane(&level, 0, 1, 0);
    expect_translucent(finish(&level), V(1, 1, 1), 0.5, 10);
    add_block(&level, V(-1, -1, -1), V(2, 2, 2), 1, 0);
    expect_translucent(finish(&level), V(1, 1, 1), 0.5, 10);
    add_block(&level, V(-1, -1, -1), V(2, 2, 2), 1, 0);
    add_pane(&level, 3, 1, 0);
    expect_translucent(finish(&level), V(-1, 1, 1), 0.25, 20);
}

Test(materials, a_mirror_keeps_the_front_in_front)
{
    struct level level = {0};
    add_pane(&level, 0, 1, 0);
    add_instance(&level, V(1, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    add_instance(&level, V(2, 0, 0), UNTURNED, V(1, 1, -1), NULL);
    expect_translucent(finish(&level), V(1, 1, 1), 0.25, 20);
    add_pane(&level, 0, 1, 0);
    add_instance(&level, V(1, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    add_instance(&level, V(2, 0, 0), UNTURNED, V(-1, 1, 1), NULL);
    expect_translucent(finish(&level), V(1, 1, 1), 0.5, 10);
}

Test(materials, smoke_counts_by_depth_and_a_solid_counts_from_inside)
{
    struct scene *scene = scene_of((struct shape){SHAPE_SPHERE, .radius_m = 2, .material = 1});
    scene_set_material(scene, 1, &(struct material){0, 0.5, 0, UINT32_MAX});
    cr_expect_float_eq(sight_between(scene, V(-9, 0, 0), V(9, 0, 0)), 0.0625, 1e-12);
    cr_expect_float_eq(sight_between(scene, V(1, 0, 0), V(9, 0, 0)), 0.5, 1e-12);
    cr_expect_eq(sight_between(scene, V(-9, 2.01, 0), V(9, 2.01, 0)), 1);
    cr_expect_eq(scene_sound_obstacle(scene, west, east, &RAY_FILTER_ALL), NO_INDEX);

    struct shape box = box_shape(V(0, 0, 0), V(8, 2, 1), 1);
    box.rotation = (struct quat){0, sqrt(0.5), 0, sqrt(0.5)};
    scene_put(scene, 0, &box);
    scene_commit(scene);
    cr_expect_float_eq(sight_between(scene, west, east), 0.5, 1e-12);
    set_material(scene, 1, 0, 7);
    cr_expect_eq(sight_between(scene, V(0, 0, 1), V(0, 0, 2)), 0);
    cr_expect_eq(sight_between(scene, V(0, 0, 1), V(0, 0, 1)), 0);
    cr_expect_eq(sight_between(scene, V(0, 1, 0), V(3, 2, 0)), 1);
    cr_expect_eq(loss_between(scene, west, east), 7);
    cr_expect_eq(scene_sound_obstacle(scene, west, east, &RAY_FILTER_ALL), 0);
    scene_destroy(scene);
}

Test(materials, filters_skip_layers_owners_and_slots)
{
    struct shape box = box_shape(V(0, 0, 0), V(1, 1, 1), 1);
    box.owner = 42;
    struct scene *scene = scene_of(box);
    scene_set_material(scene, 1, &(struct material){0, NAN, 25, 4});
    struct ray_filter filters[] = {RAY_FILTER_ALL, RAY_FILTER_ALL, RAY_FILTER_ALL, RAY_FILTER_ALL};
    filters[0].owners[0] = 41;
    filters[1].layers = 3;
    filters[2].owners[2] = 42;
    filters[3].slots[1] = 0;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        double share;
        scene_sight(scene, west, &east, 1, &filters[i], &share);
        cr_expect_eq(share, i > 0);
        cr_expect_eq(scene_sound_loss_db(scene, west, east, &filters[i]), i > 0 ? 0 : 25);
    }
    scene_destroy(scene);
}

Test(materials, totals_have_the_same_bits_in_any_order)
{
    enum {
        PANES = 41
    };
    double first_sight = 0, first_loss = 0, product = 1;
    for (uint32_t stride = 1; stride < 9; stride++) {
        struct scene *scene = scene_create();
        for (uint32_t i = 0; i < PANES; i++) {
            uint16_t material = (uint16_t)(i * stride % PANES);
            struct shape pane = box_shape(V(i * 0.2, 0, 0), V(0.1, 2, 2), material);
            set_material(scene, material, 0.99 - material * 0.003, material * 0.37);
            product *= stride == 1 ? 0.99 - material * 0.003 : 1;
            scene_put(scene, i, &pane);
        }
        scene_commit(scene);
        if (stride == 1) {
            first_sight = sight_between(scene, west, east);
            first_loss = loss_between(scene, west, east);
        }
        cr_expect_eq(sight_between(scene, west, east), first_sight);
        cr_expect_eq(loss_between(scene, west, east), first_loss);
        scene_destroy(scene);
    }
    cr_expect_float_eq(first_sight, product, 1e-10);
    cr_expect_float_eq(first_loss, 0.37 * 820, 1e-8);
}

Test(materials, surfaces_map_to_materials_and_name_blockers)
{
    struct level level = {0};
    add_part(&level, "unused", "none");
    add_pane(&level, 0, 1, add_part(&level, "window", "glass"));
    add_pane(&level, 1, 1, add_part(&level, "shutter", "wood"));
    add_instance(&level, V(-4, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    add_instance(&level, V(4, 0, 0), UNTURNED, V(1, 1, 1), "kiosk");
    struct shape shape = mesh_shape(finish(&level));
    cr_assert_eq(model_surface_count(shape.model), 5);
    cr_expect_str_eq(model_surface(shape.model, 4).object, "kiosk");
    cr_expect_str_eq(model_surface(shape.model, 4).material, "wood");
    shape.surface_materials = (uint16_t[]){0, 1, 1, 1, MATERIAL_OF_SHAPE};
    struct scene *scene = scene_of(shape);
    set_material(scene, 1, 1, 3);
    cr_expect_eq(sight_between(scene, west, V(4.5, 0, 0)), 1);
    cr_expect_eq(sight_between(scene, west, east), 0);

    ray_hit_array ray_hits = {0};
    scene_ray_hits(scene, west, east, &RAY_FILTER_ALL, &ray_hits);
    const char *names[] = {"window", "shutter", "kiosk", "kiosk"};
    const double distances[] = {6, 7, 14, 15};
    cr_assert_eq(ray_hits.count, 4);
    for (size_t i = 0; i < ray_hits.count; i++) {
        cr_expect_str_eq(ray_hits.items[i].object, names[i]);
        cr_expect_float_eq(ray_hits.items[i].distance_m, distances[i], 1e-12);
        cr_expect_eq(ray_hits.items[i].sound_loss_db, i < 3 ? 3 : 25);
    }
    array_free(&ray_hits);
    scene_destroy(scene);
    model_release(shape.model);
}
