/* Eyes and targets wander through a changing scene. Every way of asking must give what testing
 * each triangle and solid gives. */
#include "fixtures.h"
#include "sim/geometry/affine.h"
#include "sim/geometry/segment.h"

#include <criterion/criterion.h>

enum {
    SHAPES = 90,
    EYES = 5,
    TARGETS = 12,
    FRAMES = 50,
    GLASS = 1
};

struct oracle_stage {
    struct random random;
    struct vec3 origin;
    struct model *models[3]; /* a town, scattered instances and a door */
    struct shape shapes[SHAPES];
    bool present[SHAPES];
    struct scene *scenes[2]; /* the second is portable */
    struct eye eyes[2][EYES];
    struct vec3 at[EYES + TARGETS], steps[EYES + TARGETS];
    int blocked, clear, translucent;
};

static const uint16_t town_materials[] = {MATERIAL_OF_SHAPE, GLASS};

static void build_models(struct oracle_stage *stage)
{
    struct random *random = &stage->random;
    struct level level = {0};
    for (uint32_t i = 0; i < 14; i++)
        add_block(&level, random_point(random, 10), vec3_add(V(3, 3, 3), random_point(random, 2.5)),
                  1 + (int)i % 2, i % 5 == 0);
    for (int i = 0; i < 30; i++) {
        struct vec3 a = random_point(random, 12), b = vec3_add(a, random_point(random, 4));
        struct vec3 sliver = vec3_along(a, vec3_sub(b, a), i % 2 * 0.5);
        add_triangle(&level, a, b, i % 3 ? vec3_add(a, random_point(random, 4)) : sliver, 0);
    }
    add_hills(&level, 12, 5);
    stage->models[0] = finish(&level);
    add_block(&level, V(0, 0, 0), V(1, 1, 1), 1, 0);
    for (int i = 0; i < 10; i++) {
        struct vec3 at = random_point(random, 10);
        add_instance(&level, at, random_rotation(random), V(i % 2 ? -3 : 1, 2, 0.5), NULL);
    }
    stage->models[1] = finish(&level);
    add_sheet(&level, V(0, 0, 0), V(2, 0, 0), V(0, 3, 0), 1, 0);
    stage->models[2] = finish(&level);
}

static void put(struct oracle_stage *stage, uint32_t slot, bool present)
{
    stage->present[slot] = present;
    for (int i = 0; i < 2; i++)
        if (present)
            scene_put(stage->scenes[i], slot, &stage->shapes[slot]);
        else
            scene_remove(stage->scenes[i], slot);
}

static void renew(struct oracle_stage *stage, uint32_t slot)
{
    struct random *random = &stage->random;
    struct shape shape = mesh_shape(stage->models[slot < 2 ? slot : 2]);
    shape.center = vec3_along(stage->origin, random_point(random, 14), slot >= 2);
    shape.surface_materials = slot == 0 ? town_materials : NULL;
    if (slot >= 2) {
        shape.kind = (enum shape_kind)random_below(random, 3);
        shape.rotation = random_rotation(random);
        shape.radius_m = 0.7;
        shape.material = random_below(random, 4) == 0;
        shape.owner = random_below(random, TARGETS * 2);
    }
    stage->shapes[slot] = shape;
    put(stage, slot, true);
}

static void change(struct oracle_stage *stage, uint32_t slots, int frame)
{
    struct random *random = &stage->random;
    for (int i = 0; i < 6 && slots > 2; i++) {
        uint32_t slot = 2 + (uint32_t)random_below(random, slots - 2);
        stage->shapes[slot].rotation = random_rotation(random);
        if (i == 0)
            renew(stage, slot);
        else
            put(stage, slot, i > 1);
    }
    if (frame % 16 == 15) {
        stage->shapes[0].center.x += 0.05;
        put(stage, 0, true);
    }
    for (int i = 0; i < EYES + TARGETS; i++) {
        if (frame == 0 || random_below(random, 25) == 0)
            stage->steps[i] = random_point(random, i % 4 * 0.06);
        if (frame == 0 || random_below(random, 200) == 0)
            stage->at[i] = vec3_add(stage->origin, random_point(random, 11));
        stage->at[i] = vec3_add(stage->at[i], stage->steps[i]);
    }
    scene_commit(stage->scenes[0]);
    scene_commit(stage->scenes[1]);
}

/* What passes solids, fronts and backs. */
static void cross_mesh(const struct shape *shape, const struct segment *line, double passing[3])
{
    const struct level *level = model_level(shape->model);
    const struct level_mesh *mesh = &level->meshes.items[0];
    struct affine to_world = affine_compose(shape->center, shape->rotation, shape->size);
    array_for(instance, &level->instances) {
        struct affine placement = affine_from(instance->matrix);
        array_for(triangle, &mesh->triangles) {
            struct vec3 corners[3];
            for (int i = 0; i < 3; i++)
                corners[i] = affine_point(
                    &to_world,
                    affine_point(&placement, level_vertex_at(mesh, triangle->corners[i])));
            struct face_hit hit;
            if (segment_meets_triangle(line, corners, &hit))
                passing[1 + (hit.front != (affine_determinant(&placement) < 0))] *=
                    triangle->part == GLASS || shape->material == GLASS ? 0.5 : 0;
        }
    }
}

static double brute_force(const struct oracle_stage *stage, struct vec3 from, struct vec3 to,
                          uint64_t owner)
{
    struct segment line = segment_between(from, to);
    double passing[3] = {1, 1, 1};
    for (int slot = 0; slot < SHAPES; slot++) {
        const struct shape *shape = &stage->shapes[slot];
        if (!stage->present[slot] || shape->owner == owner)
            continue;
        struct quat back = shape->rotation;
        back.w = -back.w;
        struct vec3 a = quat_rotate(back, vec3_sub(from, shape->center));
        struct vec3 b = quat_rotate(back, vec3_sub(to, shape->center));
        struct chord chord;
        if (shape->kind == SHAPE_MESH)
            cross_mesh(shape, &line, passing);
        else if (shape->kind == SHAPE_BOX ? segment_meets_box(a, b, shape->size, &chord)
                                          : segment_meets_sphere(a, b, shape->radius_m, &chord))
            passing[0] *= shape->material == GLASS ? 0.5 : 0;
    }
    return passing[0] * lesser(passing[1], passing[2]);
}

static struct sight_body body_of(const struct oracle_stage *stage, int eye, int index)
{
    struct sight_body target = {.key = (uint32_t)index,
                                .count = index == 0 ? 8 : index % 3 + 1,
                                .owners = {(uint64_t)index + 1}};
    for (size_t i = 0; i < target.count; i++)
        target.points[i] = vec3_along(stage->at[EYES + index], V(0.05, 0.4, 0), (double)i);
    if (index == 1) { /* past a corner of the town, where rounding decides */
        const struct level_mesh *town = &model_level(stage->models[0])->meshes.items[0];
        struct vec3 corner = vec3_add(stage->shapes[0].center, level_vertex_at(town, eye * 50));
        target.points[0] = vec3_along(stage->at[eye], vec3_sub(corner, stage->at[eye]), 1.01);
    }
    sight_body_finish(&target);
    return target;
}

static bool agrees(const struct scene *scene, struct vec3 from, const struct sight_target *cached,
                   const double *right)
{
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.owners[1] = cached->body->owners[0];
    double shares[SIGHT_POINTS_MAX];
    scene_sight(scene, from, cached->body->points, cached->body->count, &filter, shares);
    for (size_t i = 0; i < cached->body->count; i++)
        if (shares[i] != right[i] || (cached->open >> i & 1) != (right[i] > 0) ||
            (cached->translucent >> i & 1) != (right[i] > 0 && right[i] < 1))
            return false;
    return true;
}

static void compare(struct oracle_stage *stage, int eye)
{
    struct sight_body bodies[TARGETS];
    for (int i = 0; i < TARGETS; i++)
        bodies[i] = body_of(stage, eye, i);
    struct sight_target targets[2][TARGETS];
    struct vec3 from = stage->at[eye];
    size_t count = TARGETS - random_below(&stage->random, 2);
    for (int way = 0; way < 2; way++) {
        for (int i = 0; i < TARGETS; i++)
            targets[way][i].body = &bodies[i];
        eye_look(&stage->eyes[way][eye], stage->scenes[way], from, targets[way], count);
    }
    for (size_t index = 0; index < count; index++) {
        const struct sight_body *target = &bodies[index];
        double right[SIGHT_POINTS_MAX] = {0};
        for (size_t i = 0; i < target->count; i++) {
            right[i] = brute_force(stage, from, target->points[i], target->owners[0]);
            ++*(right[i] == 0   ? &stage->blocked
                : right[i] == 1 ? &stage->clear
                                : &stage->translucent);
        }
        for (int way = 0; way < 2; way++)
            if (!agrees(stage->scenes[way], from, &targets[way][index], right))
                cr_assert_fail("%s: eye %d, target %zu", scene_instruction_set(stage->scenes[way]),
                               eye, index);
    }
}

static void play(uint64_t seed, struct vec3 origin, uint32_t slots)
{
    struct oracle_stage stage = {.random = {seed}, .origin = origin};
    build_models(&stage);
    for (int i = 0; i < 2; i++) {
        stage.scenes[i] = scene_create();
        set_material(stage.scenes[i], GLASS, 0.5, 3);
    }
    scene_use_portable(stage.scenes[1]);
    cr_assert_str_eq(scene_instruction_set(stage.scenes[1]), "portable");
    for (uint32_t slot = 0; slot < slots; slot++)
        renew(&stage, slot);
    for (int frame = 0; frame < FRAMES; frame++) {
        change(&stage, slots, frame);
        for (int eye = 0; eye < EYES; eye++)
            compare(&stage, eye);
    }
    cr_expect(stage.blocked > 500 && stage.clear > 500 && stage.translucent > 20, "%d, %d and %d",
              stage.blocked, stage.clear, stage.translucent);
    for (int i = 0; i < 2; i++) {
        scene_destroy(stage.scenes[i]);
        for (int eye = 0; eye < EYES; eye++)
            eye_free(&stage.eyes[i][eye]);
    }
    for (size_t i = 0; i < COUNT_OF(stage.models); i++)
        model_release(stage.models[i]);
}

Test(oracle, agrees_on_one_mesh)
{
    play(1, V(0, 0, 0), 1);
    play(2, V(0, 0, 0), 1);
}

Test(oracle, agrees_with_doors_moving)
{
    play(3, V(0, 0, 0), SHAPES);
}

Test(oracle, agrees_far_from_the_origin)
{
    play(4, V(-90000.3, 4000, 8000.7), 20);
}
