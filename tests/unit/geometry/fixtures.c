#include "fixtures.h"

#include "sim/geometry/affine.h"

#include <criterion/criterion.h>

struct vec3 random_point(struct random *random, double reach)
{
    double x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return V(x, y, random_between(random, -reach, reach));
}

struct quat random_rotation(struct random *random)
{
    struct vec3 axis = random_point(random, 1);
    double w = random_between(random, -1, 1), length = sqrt(vec3_dot(axis, axis) + w * w);
    return (struct quat){axis.x / length, axis.y / length, axis.z / length, w / length};
}

uint32_t add_part(struct level *level, const char *object, const char *material)
{
    array_push(&level->parts,
               (struct level_part){memory_copy_text(object), memory_copy_text(material)});
    return (uint32_t)level->parts.count - 1;
}

void add_mesh(struct level *level)
{
    array_extend(&level->meshes, level->meshes.count + 1);
}

void add_triangle(struct level *level, struct vec3 a, struct vec3 b, struct vec3 c, uint32_t part)
{
    if (level->meshes.count == 0)
        add_mesh(level);
    while (level->parts.count <= part)
        add_part(level, "", "");
    struct level_mesh *mesh = &level->meshes.items[level->meshes.count - 1];
    uint32_t first = (uint32_t)mesh->vertices.count;
    struct vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        array_push(&mesh->vertices,
                   (struct level_vertex){corners[i].x, corners[i].y, corners[i].z});
    array_push(&mesh->triangles, (struct level_triangle){{first, first + 1, first + 2}, part});
}

void add_sheet(struct level *level, struct vec3 corner, struct vec3 across, struct vec3 up,
               int cells, uint32_t part)
{
    for (int row = 0; row < cells; row++)
        for (int column = 0; column < cells; column++) {
            struct vec3 at[4];
            for (int i = 0; i < 4; i++) {
                int right = column + (i & 1), above = row + (i >> 1);
                at[i] = vec3_along(vec3_along(corner, across, (double)right / cells), up,
                                   (double)above / cells);
            }
            add_triangle(level, at[0], at[1], at[3], part);
            add_triangle(level, at[0], at[3], at[2], part);
        }
}

void add_hills(struct level *level, double side, int cells)
{
    add_sheet(level, V(-side / 2, 0, -side / 2), V(0, 0, side), V(side, 0, 0), cells, 0);
    struct level_mesh *mesh = &level->meshes.items[level->meshes.count - 1];
    for (size_t i = mesh->vertices.count - (size_t)cells * cells * 6; i < mesh->vertices.count;
         i++) {
        struct level_vertex *vertex = &mesh->vertices.items[i];
        vertex->y = (float)(2 * sin(vertex->x * 0.7 + 0.3) * sin(vertex->z * 0.5 + 0.2));
    }
}

void add_block(struct level *level, struct vec3 least, struct vec3 size, int cells, uint32_t part)
{
    struct vec3 edges[] = {V(size.x, 0, 0), V(0, size.y, 0), V(0, 0, size.z)};
    for (int axis = 0; axis < 3; axis++) {
        struct vec3 first = edges[(axis + 1) % 3], second = edges[(axis + 2) % 3];
        add_sheet(level, least, second, first, cells, part);
        add_sheet(level, vec3_add(least, edges[axis]), first, second, cells, part);
    }
}

void add_instance(struct level *level, struct vec3 at, struct quat rotation, struct vec3 scale,
                  const char *name)
{
    struct level_instance instance = {.mesh = (uint32_t)level->meshes.count - 1,
                                      .name = memory_copy_text(name)};
    struct affine placement = affine_compose(at, rotation, scale);
    memcpy(instance.matrix, placement.m, sizeof instance.matrix);
    array_push(&level->instances, instance);
}

struct model *finish(struct level *level)
{
    if (level->instances.count == 0)
        add_instance(level, V(0, 0, 0), UNTURNED, V(1, 1, 1), NULL);
    struct error error;
    cr_assert(level_check(level, &error), "%s", error.message);
    return model_build(level, (uint8_t[MODEL_HASH_BYTES]){0});
}

struct shape mesh_shape(struct model *model)
{
    return (struct shape){SHAPE_MESH, .rotation = UNTURNED, .size = {1, 1, 1}, .model = model};
}

struct shape box_shape(struct vec3 center, struct vec3 size, uint16_t material)
{
    return (struct shape){SHAPE_BOX, center, UNTURNED, size, .material = material};
}

struct scene *scene_of(struct shape shape)
{
    struct scene *scene = scene_create();
    scene_put(scene, 0, &shape);
    scene_commit(scene);
    return scene;
}

void set_material(struct scene *scene, uint16_t index, double sight, double sound_loss_db)
{
    scene_set_material(scene, index, &(struct material){sight, NAN, sound_loss_db, UINT32_MAX});
}

void eye_look(struct eye *eye, const struct scene *scene, struct vec3 from,
              struct sight_target *targets, size_t count)
{
    if (!eye->scratch)
        eye->scratch = sight_scratch_create();
    struct sight_eye looking = {from, RAY_FILTER_ALL, targets, count, .cache = eye->cache};
    scene_sight_all(scene, eye->scratch, &looking, 1);
    eye->cache = looking.cache;
}

void eye_free(struct eye *eye)
{
    memory_free(eye->cache);
    sight_scratch_destroy(eye->scratch);
}

double sight_between(const struct scene *scene, struct vec3 from, struct vec3 to)
{
    double share;
    scene_sight(scene, from, &to, 1, &RAY_FILTER_ALL, &share);
    return share;
}

double loss_between(const struct scene *scene, struct vec3 from, struct vec3 to)
{
    return scene_sound_loss_db(scene, from, to, &RAY_FILTER_ALL);
}
