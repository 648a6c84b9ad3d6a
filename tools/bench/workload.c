#include "bench/workload.h"

#include "bench/measure.h"
#include "bench/random.h"
#include "engine/level/cooked.h"
#include "import/import.h"
#include "sim/geometry/scene.h"

#include <limits.h>
#include <stdio.h>

#define STEP_HEIGHT_M 0.6
#define BODY_RADIUS_M 0.4
#define SWERVE 0.06 /* the most that a heading drifts in a frame, in radians */

enum {
    SPREADING_STRIDES = 80,
    TURN_TRIES = 8
};

typedef ARRAY(struct vec3) point_array;

struct ground {
    struct scene *scene;
    ray_hit_array ray_hits;
    struct random random;
};

struct wanderer {
    struct vec3 at, heading;
};

struct model *map_load(const char *folder, const char *map)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.obj", folder, map);
    struct level level = {0};
    struct error error;
    if (!import_level(path, &(struct import_options){0}, &level, NULL, &error))
        give_up("%s", error.message);
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_hash(&level, hash);
    return model_build(&level, hash);
}

/* Moves `at` onto the first floor from a step above it to `drop_m` below, if there is one. */
static bool find_floor(struct ground *ground, struct vec3 *at, double drop_m)
{
    struct vec3 top = {at->x, at->y + STEP_HEIGHT_M, at->z},
                bottom = {at->x, at->y - drop_m, at->z};
    scene_ray_hits(ground->scene, top, bottom, &RAY_FILTER_ALL, &ground->ray_hits);
    if (ground->ray_hits.count > 0)
        at->y = top.y - ground->ray_hits.items[0].distance_m;
    return ground->ray_hits.count > 0;
}

static point_array read_starts(const char *folder, const struct recipe *recipe,
                               struct ground *ground)
{
    char path[PATH_MAX], line[256];
    snprintf(path, sizeof path, "%s/%s.points", folder, recipe->map);
    FILE *file = fopen(path, "r");
    if (!file)
        give_up("%s cannot be read: tools/bench.sh makes it", path);
    point_array starts = {0};
    while (fgets(line, sizeof line, file)) {
        char *rest = line + strcspn(line, " ");
        double numbers[3];
        for (int i = 0; i < 3; i++)
            numbers[i] = strtod(rest, &rest);
        array_push(&starts, vec3_from(numbers));
    }
    fclose(file);
    starts.count = (size_t)((double)starts.count * recipe->share_of_map + 0.5);
    array_keep(&starts, start, find_floor(ground, start, 4));
    if (starts.count == 0)
        give_up("%s has no point above a floor", path);
    return starts;
}

static bool try_stride(struct ground *ground, struct wanderer *walker, double length_m)
{
    static const double heights_m[] = {STEP_HEIGHT_M, EYE_HEIGHT_M};
    struct vec3 next = vec3_along(walker->at, walker->heading, length_m);
    if (!find_floor(ground, &next, STEP_HEIGHT_M))
        return false;
    for (size_t i = 0; i < COUNT_OF(heights_m); i++) {
        struct vec3 lift = {0, heights_m[i], 0};
        struct vec3 ahead = vec3_along(vec3_add(next, lift), walker->heading, BODY_RADIUS_M);
        double share;
        scene_sight(ground->scene, vec3_add(walker->at, lift), &ahead, 1, &RAY_FILTER_ALL, &share);
        if (share == 0)
            return false;
    }
    walker->at = next;
    return true;
}

static struct vec3 random_heading(struct random *random)
{
    double x = random_between(random, -1, 1);
    return vec3_unit((struct vec3){x, 0, random_between(random, -1, 1)});
}

/* Goes on with a slight swerve, or turns away from a wall or a drop. */
static void stride(struct ground *ground, struct wanderer *walker, double length_m)
{
    struct vec3 left = {walker->heading.z, 0, -walker->heading.x};
    walker->heading = vec3_unit(
        vec3_along(walker->heading, left, random_between(&ground->random, -SWERVE, SWERVE)));
    for (int tries = 0; tries < TURN_TRIES && !try_stride(ground, walker, length_m); tries++)
        walker->heading = random_heading(&ground->random);
}

static void walk_agent(struct workload *workload, size_t agent, struct ground *ground,
                       struct vec3 start)
{
    struct wanderer walker = {start, random_heading(&ground->random)};
    for (int i = 0; i < SPREADING_STRIDES; i++)
        stride(ground, &walker, 0.5);
    double speed = random_between(&ground->random, 1.5, 5);
    for (size_t frame = 0; frame < (size_t)workload->frames; frame++) {
        stride(ground, &walker, speed / TICK_HZ);
        workload->at[frame * workload->agents + agent] = walker.at;
        workload->facing[frame * workload->agents + agent] = walker.heading;
    }
}

struct workload workload_create(const char *folder, struct recipe recipe, struct model *model)
{
    size_t agents = recipe.team_sizes[0] + recipe.team_sizes[1];
    struct workload workload = {.recipe = recipe,
                                .model = model,
                                .agents = agents,
                                .observers = recipe.both_ways ? agents : recipe.team_sizes[0],
                                .frames = WARM_FRAMES + recipe.frames};
    workload.ids = memory_alloc(agents, sizeof *workload.ids);
    workload.at = memory_alloc(agents * workload.frames, sizeof *workload.at);
    workload.facing = memory_alloc(agents * workload.frames, sizeof *workload.facing);

    struct ground ground = {.scene = scene_create(), .random = {1}};
    scene_put(ground.scene, 0,
              &(struct shape){SHAPE_MESH, .rotation.w = 1, .size = {1, 1, 1}, .model = model});
    scene_commit(ground.scene);
    point_array starts = read_starts(folder, &recipe, &ground);
    for (size_t agent = 0; agent < agents; agent++) {
        workload.ids[agent] = agent + 1;
        walk_agent(&workload, agent, &ground,
                   starts.items[random_below(&ground.random, starts.count)]);
    }
    array_free(&starts);
    array_free(&ground.ray_hits);
    scene_destroy(ground.scene);
    return workload;
}

void workload_free(struct workload *workload)
{
    model_release(workload->model);
    memory_free(workload->ids);
    memory_free(workload->at);
    memory_free(workload->facing);
}
