#include "bake/placed.h"

#include "sim/state.h"

struct placed_slot {
    const struct scene *scene;
    const struct slot *slot;
};

static bool is_solid(const struct scene *scene, uint16_t index)
{
    return material_is_solid(&scene->materials.items[index]);
}

static bool part_is_solid(const void *context, uint32_t instance, uint32_t part)
{
    const struct placed_slot *placed = context;
    const struct shape *shape = &placed->slot->shape;
    uint16_t own = shape->surface_materials[model_surface_of(shape->model, instance, part)];
    return is_solid(placed->scene, own == MATERIAL_OF_SHAPE ? shape->material : own);
}

/* A box may be thinner than a voxel, and then only its faces are found. */
static void add_faces(struct bake_input *input, const struct shape *box)
{
    /* A corner's number has a bit for each axis on which it is at the high end. */
    static const int triangles[][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
                                       {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3},
                                       {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    struct affine placement = affine_compose(box->center, box->rotation, box->size);
    for (size_t i = 0; i < COUNT_OF(triangles); i++) {
        struct bake_triangle *added = array_add(&input->triangles);
        for (int j = 0; j < 3; j++) {
            int corner = triangles[i][j];
            added->corners[j] = affine_point(&placement, (struct vec3){corner & 1 ? 0.5 : -0.5,
                                                                       corner & 2 ? 0.5 : -0.5,
                                                                       corner & 4 ? 0.5 : -0.5});
        }
    }
}

static bool add_slot(struct bake_input *input, struct placed_slot placed, struct error *error)
{
    const struct shape *shape = &placed.slot->shape;
    if (shape->kind == SHAPE_MESH) {
        struct affine placement = affine_compose(shape->center, shape->rotation, shape->size);
        return bake_add_level(input, model_level(shape->model), &placement, part_is_solid, &placed,
                              error);
    }
    if (!is_solid(placed.scene, shape->material))
        return true;
    array_push(&input->solids, placed.slot);
    if (shape->kind == SHAPE_BOX)
        add_faces(input, shape);
    return true;
}

static bool add_occluders(struct bake_input *input, const struct world *world, struct error *error)
{
    const struct scene *scene = world->scene;
    for (uint32_t index = 0; index < scene->slots.count; index++) {
        struct placed_slot placed = {scene, &scene->slots.items[index]};
        if (placed.slot->used && !world->occluders.all.items[index].movable &&
            placed.slot->shape.owner == 0 && !add_slot(input, placed, error))
            return false;
    }
    return true;
}

bool bake_frame(const struct frame *frame, enum coordinates coordinates, struct level *level,
                struct error *error)
{
    struct sim *sim = sim_create(&(struct sim_options){.coordinates = coordinates});
    sim_step(sim, frame);
    struct bake_input input = {0};
    *level = (struct level){0};
    bool good = add_occluders(&input, &sim->world, error) &&
                bake_surface(&input, &BAKE_PERSON, &level->walkable, error);
    bake_input_free(&input);
    sim_destroy(sim);
    return good;
}
