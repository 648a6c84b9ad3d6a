#include "sim/geometry/model_parts.h"

static void place_instances(struct model *model)
{
    size_t count = model->level.instances.count, solid = 0;
    struct bvh_item *items = memory_alloc(count, sizeof *items);
    model->inverses = memory_alloc(count, sizeof *model->inverses);
    model->bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const struct level_instance *instance = &model->level.instances.items[i];
        struct affine placement = affine_from(instance->matrix);
        model->inverses[i] = affine_invert(&placement);
        if (model_mesh(model, i)->facet_count == 0)
            continue;
        struct bounds bounds = affine_bounds(&placement, model_mesh(model, i)->bounds);
        model->bounds = bounds_join(model->bounds, bounds);
        items[solid++] = (struct bvh_item){aabb_round(bounds), i};
    }
    bvh_build(&model->instances, items, solid);
    memory_free(items);
}

static void number_surfaces(struct model *model)
{
    size_t count = model->level.instances.count;
    uint32_t *firsts = model->first_surfaces = memory_alloc(count + 1, sizeof *firsts);
    firsts[0] = (uint32_t)model->level.parts.count;
    for (uint32_t i = 0; i < count; i++) {
        bool named = model->level.instances.items[i].name;
        firsts[i + 1] = firsts[i] + (named ? (uint32_t)model_mesh(model, i)->parts.count : 0);
    }
}

struct model *model_build(struct level *level, const uint8_t hash[MODEL_HASH_BYTES])
{
    struct model *model = memory_alloc(1, sizeof *model);
    model->level = *level;
    *level = (struct level){0};
    memcpy(model->hash, hash, MODEL_HASH_BYTES);
    atomic_init(&model->references, 1);

    model->meshes = memory_alloc(model->level.meshes.count, sizeof *model->meshes);
    for (size_t i = 0; i < model->level.meshes.count; i++)
        mesh_build(&model->meshes[i], &model->level.meshes.items[i]);
    place_instances(model);
    number_surfaces(model);
    return model;
}

struct model *model_retain(struct model *model)
{
    atomic_fetch_add(&model->references, 1);
    return model;
}

bool model_is_shared(const struct model *model)
{
    return atomic_load(&model->references) > 1;
}

void model_release(struct model *model)
{
    if (!model || atomic_fetch_sub(&model->references, 1) > 1)
        return;
    for (size_t i = 0; i < model->level.meshes.count; i++)
        mesh_free(&model->meshes[i]);
    bvh_free(&model->instances);
    level_free(&model->level);
    memory_free(model->meshes);
    memory_free(model->inverses);
    memory_free(model->first_surfaces);
    memory_free(model);
}

const uint8_t *model_hash(const struct model *model)
{
    return model->hash;
}

const struct level *model_level(const struct model *model)
{
    return &model->level;
}

size_t model_surface_count(const struct model *model)
{
    return model->first_surfaces[model->level.instances.count];
}

/* The last of these ascending numbers that is not above `value`; the first is not. */
static size_t last_up_to(const uint32_t *numbers, size_t count, size_t value)
{
    size_t low = 0;
    while (count - low > 1) {
        size_t middle = low + (count - low) / 2;
        if (numbers[middle] <= value)
            low = middle;
        else
            count = middle;
    }
    return low;
}

struct level_part model_surface(const struct model *model, size_t surface)
{
    const struct level *level = &model->level;
    if (surface < level->parts.count)
        return level->parts.items[surface];
    size_t instance = last_up_to(model->first_surfaces, level->instances.count, surface);
    uint32_t part = model_mesh(model, (uint32_t)instance)
                        ->parts.items[surface - model->first_surfaces[instance]];
    return (struct level_part){level->instances.items[instance].name,
                               level->parts.items[part].material};
}

size_t model_surface_of(const struct model *model, uint32_t instance, uint32_t part)
{
    if (!model->level.instances.items[instance].name)
        return part;
    const struct facet_mesh *mesh = model_mesh(model, instance);
    return model->first_surfaces[instance] + last_up_to(mesh->parts.items, mesh->parts.count, part);
}
