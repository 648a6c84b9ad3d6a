/* `percept los`: casts rays at a level, to prove that it is the one that the game has. */
#include "files/yaml/definitions.h"
#include "import/rays.h"
#include "sim/world/world.h"

#include <stdio.h>

/* The simulation's own world, so that materials mean what they do in a match. */
struct stage {
    struct world world;
    struct model *model;
    uint16_t *surface_materials;
    ray_hit_array ray_hits;
};

static bool apply_all(struct world *world, const struct world_verb *verb,
                      const file_item_array *items, struct error *error)
{
    struct error refusal;
    array_for(item, items)
        if (strcmp(item->item.verb, verb->schema.name) == 0 &&
            !verb->apply(world, &item->item, &refusal))
            return item_refused(item, refusal.message, error);
    return true;
}

static bool load_materials(struct world *world, const char *path, struct arena *arena,
                           struct import_options *options, struct error *error)
{
    file_item_array items = {0};
    bool good = !path || (definitions_load(path, arena, &items, error) &&
                          apply_all(world, &material_verb, &items, error) &&
                          apply_all(world, &level_material_verb, &items, error));
    options->definitions = items_of(&items, arena);
    options->definition_count = items.count;
    array_free(&items);
    return good;
}

static void place_level(struct stage *stage, struct level *level)
{
    stage->model = model_build(level, (uint8_t[MODEL_HASH_BYTES]){0});
    size_t count = model_surface_count(stage->model);
    stage->surface_materials = memory_alloc(count, sizeof *stage->surface_materials);
    for (size_t i = 0; i < count; i++)
        stage->surface_materials[i] =
            materials_for_surface(&stage->world.materials, model_surface(stage->model, i));
    scene_put(stage->world.scene, 0,
              &(struct shape){.kind = SHAPE_MESH,
                              .rotation = {0, 0, 0, 1},
                              .size = {1, 1, 1},
                              .model = stage->model,
                              .surface_materials = stage->surface_materials});
    scene_commit(stage->world.scene);
}

/* NULL if any sight passes. */
static const char *find_blocker(struct stage *stage, const struct ray_row *ray)
{
    double share;
    scene_sight(stage->world.scene, ray->from, &ray->to, 1, &RAY_FILTER_ALL, &share);
    if (share > 0)
        return NULL;
    scene_ray_hits(stage->world.scene, ray->from, ray->to, &RAY_FILTER_ALL, &stage->ray_hits);
    const struct ray_hit *worst = NULL;
    array_for(ray_hit, &stage->ray_hits)
        if (!worst || ray_hit->sight < worst->sight)
            worst = ray_hit;
    return worst && worst->object[0] ? worst->object : "level";
}

static enum exit_status cast_rays(struct stage *stage, const ray_row_array *rays, const char *path)
{
    size_t compared = 0, disagreements = 0;
    array_for(ray, rays) {
        const char *blocker = find_blocker(stage, ray);
        if (blocker)
            printf("blocked %s\n", blocker);
        else
            puts("clear");
        compared += ray->expected != VERDICT_NONE;
        if (ray->expected != (blocker ? VERDICT_CLEAR : VERDICT_BLOCKED))
            continue;
        disagreements++;
        if (blocker)
            fprintf(stderr, "%s:%zu: expected clear, but it is blocked by \"%s\"\n", path,
                    ray->line, blocker);
        else
            fprintf(stderr, "%s:%zu: expected blocked, but it is clear\n", path, ray->line);
    }
    fflush(stdout);
    if (disagreements > 0)
        fprintf(stderr, "%zu of %zu rays disagree\n", disagreements, compared);
    else if (compared > 0)
        fprintf(stderr, "%zu of %zu rays agree\n", compared, compared);
    return disagreements > 0 ? EXIT_MISMATCH : EXIT_OK;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct stage stage = {0};
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    world_init(&stage.world, COORDINATES_GLTF, &limits);
    enum coordinates coordinates = COORDINATES_GLTF;
    ray_row_array rays = {0};
    warning_array warnings = {0};
    struct arena arena = {0};
    struct import_options options = {0};
    struct level level;
    struct error error;
    bool good =
        argument_coordinates(arguments, "coordinates", &coordinates, &error) &&
        load_materials(&stage.world, argument(arguments, "config"), &arena, &options, &error) &&
        rays_read(arguments->operands[1], coordinates, &rays, &warnings, &error) &&
        import_operand(arguments, options, &level, &warnings, &error);
    warnings_print(&warnings);
    if (good)
        place_level(&stage, &level);
    enum exit_status status = good ? cast_rays(&stage, &rays, arguments->operands[1])
                                   : command_fail(EXIT_BAD_INPUT, &error);
    world_free(&stage.world);
    model_release(stage.model);
    memory_free(stage.surface_materials);
    array_free(&stage.ray_hits);
    array_free(&rays);
    arena_free(&arena);
    array_free(&warnings);
    return status;
}

static const struct flag flags[] = {
    {"coordinates", "NAME", "Axes and units of the rays (default gltf)."},
    {"config", "FILE", "Take materials and level_materials from a config or scenario."},
    IMPORT_FLAGS,
    {0}};

const struct command command_los = {
    "los",
    "LEVEL RAYS.csv",
    2,
    2,
    "Say which rays a level blocks, and compare with the engine's answers.",
    flags,
    run};
