#include "sim/geometry/scene_parts.h"
#include "sim/geometry/solid.h"

static const struct material default_material = {0, NAN, 25, UINT32_MAX};

struct scene *scene_create(void)
{
    struct scene *scene = memory_alloc(1, sizeof *scene);
    array_push(&scene->materials, default_material);
    scene->sole_slot = NO_INDEX;
    scene->avx2 = cpu_has_avx2();
    return scene;
}

void scene_destroy(struct scene *scene)
{
    if (!scene)
        return;
    array_free(&scene->slots);
    array_free(&scene->materials);
    tlas_free(&scene->tlas);
    memory_free(scene);
}

void scene_use_portable(struct scene *scene)
{
    scene->avx2 = false;
}

bool scene_uses_avx2(const struct scene *scene)
{
    return scene->avx2;
}

const char *scene_instruction_set(const struct scene *scene)
{
    return scene->avx2 ? "avx2" : "portable";
}

/* A material that is named before it is set is the default. */
static void ensure_material(struct scene *scene, uint16_t index)
{
    while (scene->materials.count <= index)
        array_push(&scene->materials, default_material);
}

void scene_set_material(struct scene *scene, uint16_t index, const struct material *material)
{
    ensure_material(scene, index);
    scene->materials.items[index] = *material;
}

static uint16_t surface_material(const struct shape *shape, size_t surface)
{
    uint16_t own = shape->surface_materials ? shape->surface_materials[surface] : MATERIAL_OF_SHAPE;
    return own == MATERIAL_OF_SHAPE ? shape->material : own;
}

static uint32_t find_sole_material(struct scene *scene, const struct shape *shape)
{
    bool mapped = shape->kind == SHAPE_MESH && shape->surface_materials;
    size_t count = mapped ? model_surface_count(shape->model) : 0;
    uint32_t sole = count > 0 ? surface_material(shape, 0) : shape->material;
    ensure_material(scene, shape->material);
    for (size_t i = 0; i < count; i++) {
        ensure_material(scene, surface_material(shape, i));
        if (surface_material(shape, i) != sole)
            sole = NO_INDEX;
    }
    return sole;
}

static struct placement placement_into(struct affine to_local, const struct facet_mesh *mesh)
{
    struct placement placement = {.mesh = mesh, .is_translation = true, .to_local = to_local};
    double squares = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            squares += to_local.m[row][column] * to_local.m[row][column];
            placement.is_translation &= to_local.m[row][column] == (row == column);
        }
    /* The Frobenius norm bounds how far the transform stretches any length. */
    placement.slack = (float)(SEGMENT_END_SLACK_M * sqrt(squares)) + (mesh ? mesh->slack : 0);
    return placement;
}

struct placement slot_instance_placement(const struct slot *slot, uint32_t instance)
{
    const struct model *model = slot->shape.model;
    return placement_into(affine_multiply(&model->inverses[instance], &slot->placement.to_local),
                          model_mesh(model, instance));
}

struct bounds shape_bounds(const struct shape *shape)
{
    if (shape->kind != SHAPE_MESH)
        return solid_bounds(shape);
    struct affine to_world = shape_to_world(shape);
    return affine_bounds(&to_world, shape->model->bounds);
}

void scene_put(struct scene *scene, uint32_t slot, const struct shape *shape)
{
    bool is_mesh = shape->kind == SHAPE_MESH;
    ASSERT(!is_mesh || shape->model);
    if (is_mesh && bounds_is_empty(shape->model->bounds)) {
        scene_remove(scene, slot);
        return;
    }
    array_extend(&scene->slots, (size_t)slot + 1);
    struct slot *entry = &scene->slots.items[slot];
    if (!entry->used) {
        scene->shape_count++;
        scene->slot_xor ^= slot;
    }
    if (!entry->used || entry->shape.kind != shape->kind || entry->shape.model != shape->model)
        entry->generation = ++scene->generation;
    entry->used = true;
    entry->shape = *shape;
    entry->sole_material = find_sole_material(scene, shape);
    entry->placement.mesh = NULL;
    if (shape->kind != SHAPE_SPHERE) {
        struct affine to_world = shape_to_world(shape);
        entry->placement = placement_into(affine_invert(&to_world), NULL);
    }
    if (is_mesh && shape->model->level.instances.count == 1)
        entry->placement = slot_instance_placement(entry, 0);
    tlas_put(&scene->tlas, slot, aabb_round(shape_bounds(shape)));
}

void scene_remove(struct scene *scene, uint32_t slot)
{
    if (slot >= scene->slots.count || !scene->slots.items[slot].used)
        return;
    scene->slots.items[slot].used = false;
    scene->slots.items[slot].generation = ++scene->generation;
    scene->shape_count--;
    scene->slot_xor ^= slot;
    tlas_remove(&scene->tlas, slot);
}

void scene_commit(struct scene *scene)
{
    tlas_commit(&scene->tlas);
    scene->sole_slot = scene->shape_count == 1 ? scene->slot_xor : NO_INDEX;
    scene->sole_mesh =
        scene->shape_count == 1 && scene->slots.items[scene->sole_slot].placement.mesh;
}

bool scene_mesh_bounds(const struct scene *scene, struct vec3 *min, struct vec3 *max)
{
    struct bounds all = BOUNDS_EMPTY;
    array_for(slot, &scene->slots)
        if (slot->used && slot->shape.kind == SHAPE_MESH)
            all = bounds_join(all, shape_bounds(&slot->shape));
    *min = all.min;
    *max = all.max;
    return !bounds_is_empty(all);
}

uint16_t slot_mapped_material(const struct slot *slot, uint32_t instance, uint32_t facet)
{
    const struct model *model = slot->shape.model;
    uint32_t part = facet_part(model_mesh(model, instance), facet);
    return surface_material(&slot->shape, model_surface_of(model, instance, part));
}

bool slot_meets_solid(const struct slot *slot, struct vec3 from, struct vec3 to,
                      struct chord *chord)
{
    const struct shape *shape = &slot->shape;
    if (shape->kind == SHAPE_SPHERE)
        return segment_meets_sphere(vec3_sub(from, shape->center), vec3_sub(to, shape->center),
                                    shape->radius_m, chord);
    double length_m = shape->kind == SHAPE_HULL ? vec3_distance(from, to) : 0;
    return solid_meets_local(shape, placement_apply(&slot->placement, from),
                             placement_apply(&slot->placement, to), length_m, chord);
}
