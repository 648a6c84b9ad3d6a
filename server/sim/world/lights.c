#include "sim/world/lights.h"

#include "base/exact_math.h"
#include "sim/world/world.h"

#define SPOT_HALF_ANGLE_DEG 45
/* Whatever is within this of a point can shade it from a sun. */
#define SUN_DISTANCE_M 5000

#define ROW(...) SETTING(struct light, __VA_ARGS__)

static const struct setting rows[] = {
    REQUIRED_ID(struct light, id, "The game's own id for it."),
    ROW(name, TEXT, 0, 0, 256, "What tools call it."),
    OPTIONAL_AT(struct light, "Where it is. With facing and no at, it is a sun."),
    ROW(range_m, NUMBER, 0, 0, 1e5, "The distance at which its light has fallen to 0.",
        .flags = SETTING_OPTIONAL | SETTING_ABOVE),
    ROW(intensity, NUMBER, 1, 0, 1e6, "Its light at no distance; 1 is enough to be seen in full."),
    ROW(facing, DIRECTION, 0, 0, 0, "The way that a spot or a sun shines.",
        .flags = SETTING_OPTIONAL),
    ROW(half_angle_deg, NUMBER, SPOT_HALF_ANGLE_DEG, 0, 180,
        "Half of a spot's cone; it counts only with facing."),
    ROW(owner, ID, 0, 0, 0,
        "The entity whose occluders do not shade it, such as a torch's holder."),
    ROW(enabled, BOOL, true, 0, 1, "Whether it is on."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct light, rows);

bool light_put(struct world *world, struct light light, struct error *error)
{
    struct lights *lights = &world->lights;
    uint32_t index = id_map_find(&lights->indices, light.id);
    struct entity *owner = NULL;
    if (is_set(light.at.x) ? !(light.range_m > 0) : !is_set(light.facing.x))
        return error_set(error, "it needs at and range_m, or for a sun only facing");
    if ((light.owner != 0 && !world_find(world, "owner", light.owner, &owner, error)) ||
        (index == NO_INDEX &&
         !within_limit(lights->all.count, world->limits.lights, "lights", error)))
        return false;
    if (index == NO_INDEX) {
        index = (uint32_t)lights->all.count;
        array_extend(&lights->all, (size_t)index + 1);
        id_map_put(&lights->indices, light.id, index);
    }
    const char *old_name = lights->all.items[index].name;
    if (light.name != old_name) {
        light.name = memory_copy_text(light.name);
        memory_free((void *)old_name);
    }
    if (owner)
        owner->owns_lights = true;
    bool is_spot = is_set(light.facing.x) && light.half_angle_deg < 180;
    light.cos_half_angle = is_spot ? exact_cos_deg(light.half_angle_deg) : -2;
    lights->all.items[index] = light;
    lights->changed = true;
    return true;
}

static bool apply_light(struct world *world, const struct item *item, struct error *error)
{
    uint32_t index = id_map_find(&world->lights.indices, item_id(item));
    struct light edited;
    if (index == NO_INDEX)
        settings_reset(&table, &edited);
    else
        edited = world->lights.all.items[index];
    return settings_apply(&light_verb.schema, item->fields, item->field_count, world->coordinates,
                          &edited, error) &&
           light_put(world, edited, error);
}

const struct world_verb light_verb = {
    {"light",
     "Creates a lamp, a spot or a sun, or sets the fields given. Lights matter only while "
     "world.ambient_light is below 1.",
     {&table},
     VERB_DEFINES("id")},
    STAGE_CHANGE,
    apply_light};

static const struct settings_table removal_table = {
    .prefix = "", .rows = rows, .count = 1, .size = sizeof(struct light)};

static bool apply_remove(struct world *world, const struct item *item, struct error *error)
{
    struct lights *lights = &world->lights;
    struct light removal;
    if (!world_read(world, &remove_light_verb.schema, item, &removal, error))
        return false;
    uint32_t index = id_map_find(&lights->indices, removal.id);
    if (index == NO_INDEX)
        return error_set(error, "there is no such light");
    memory_free((void *)lights->all.items[index].name);
    lights->all.items[index] = lights->all.items[--lights->all.count];
    id_map_put(&lights->indices, lights->all.items[index].id, index);
    id_map_remove(&lights->indices, removal.id);
    lights->changed = true;
    return true;
}

const struct world_verb remove_light_verb = {
    {"remove_light", "Removes a light.", {&removal_table}, VERB_REMOVES("light")},
    STAGE_CHANGE,
    apply_remove};

void lights_disown(struct world *world, uint64_t owner)
{
    array_for(light, &world->lights.all)
        if (light->owner == owner)
            light->owner = 0;
}

void lights_commit(struct world *world)
{
    struct lights *lights = &world->lights;
    if (!world_has_shadows(world))
        return;
    array_extend(&lights->bodies, world->entities.count);
    if (!lights->changed)
        return;
    lights->changed = false;
    lights->suns.count = 0;
    grid_clear(&lights->lamps);
    for (uint32_t i = 0; i < lights->all.count; i++) {
        const struct light *light = &lights->all.items[i];
        if (light->enabled && is_set(light->at.x))
            grid_add(&lights->lamps, i, light->at, light->range_m);
        else if (light->enabled)
            array_push(&lights->suns, i);
    }
    grid_build(&lights->lamps);
    lights->lamps.avx2 = scene_uses_avx2(world->scene);
}

void lights_free(struct lights *lights)
{
    array_for(light, &lights->all)
        memory_free((void *)light->name);
    array_free(&lights->all);
    array_free(&lights->suns);
    array_free(&lights->bodies);
    id_map_free(&lights->indices);
    grid_free(&lights->lamps);
}

/* What a light would give a point if nothing were in the way. */
static double unshaded(const struct light *light, struct vec3 point)
{
    if (!is_set(light->at.x))
        return light->intensity;
    struct vec3 offset = vec3_sub(point, light->at);
    double distance_m = vec3_length(offset), left = 1 - distance_m / light->range_m;
    if (left <= 0 || (light->cos_half_angle > -2 &&
                      vec3_dot(offset, light->facing) < light->cos_half_angle * distance_m))
        return 0;
    return light->intensity * left * left;
}

/* Points that are being lit, and what they have so far. */
struct lit_points {
    size_t count;
    struct vec3 at[BODY_POINTS_MAX];
    double light[BODY_POINTS_MAX];
    struct ray_filter filter; /* with its first owner free for the light's */
};

static void shine(const struct world *world, const struct light *light, struct lit_points *points)
{
    struct vec3 ends[BODY_POINTS_MAX];
    double amounts[BODY_POINTS_MAX], transmittances[BODY_POINTS_MAX] = {0};
    size_t reached[BODY_POINTS_MAX], count = 0;
    for (size_t i = 0; i < points->count; i++) {
        double amount = points->light[i] < 1 ? unshaded(light, points->at[i]) : 0;
        if (amount == 0)
            continue;
        amounts[count] = amount;
        ends[count] = points->at[i];
        reached[count++] = i;
    }
    points->filter.owners[0] = light->owner;
    if (count > 0 && is_set(light->at.x))
        scene_sight(world->scene, light->at, ends, count, &points->filter, transmittances);
    for (size_t i = 0; i < count; i++) {
        if (!is_set(light->at.x)) {
            struct vec3 sun = vec3_along(ends[i], light->facing, -SUN_DISTANCE_M);
            scene_sight(world->scene, ends[i], &sun, 1, &points->filter, &transmittances[i]);
        }
        points->light[reached[i]] =
            lesser(1, points->light[reached[i]] + amounts[i] * transmittances[i]);
    }
}

static void light_points(const struct world *world, struct vec3 center, double reach_m,
                         struct lit_points *points, slot_array *near)
{
    const struct lights *lights = &world->lights;
    for (size_t i = 0; i < points->count; i++)
        points->light[i] = world->settings.ambient_light;
    if (!world_has_shadows(world))
        return;
    near->count = 0;
    grid_near(&lights->lamps, center, reach_m, near);
    slots_sort(near); /* the order of a sum changes its last bit */
    array_for(index, &lights->suns)
        shine(world, &lights->all.items[*index], points);
    array_for(index, near)
        shine(world, &lights->all.items[*index], points);
}

double light_at_point(const struct world *world, struct vec3 point, slot_array *scratch)
{
    struct lit_points points = {.count = 1, .at = {point}, .filter = RAY_FILTER_ALL};
    light_points(world, point, 0, &points, scratch);
    return points.light[0];
}

static void fill_body_light(const struct world *world, const struct entity *body,
                            slot_array *scratch, struct body_light *cached)
{
    struct lit_points points = {.count = body->points.count, .filter = RAY_FILTER_ALL};
    points.filter.owners[1] = body->id;
    points.filter.owners[2] = world_entity(world, body->target)->id;
    for (size_t i = 0; i < points.count; i++)
        points.at[i] = entity_point(body, i);
    light_points(world, entity_middle(body), body->reach_m, &points, scratch);
    for (size_t i = 0; i < points.count; i++)
        atomic_store_explicit(&cached->points[i], points.light[i], memory_order_relaxed);
    atomic_store_explicit(&cached->revision, world->revision, memory_order_release);
}

void light_on_points(const struct world *world, const struct entity *body, slot_array *scratch,
                     double light[BODY_POINTS_MAX])
{
    if (!world_has_shadows(world)) {
        for (size_t i = 0; i < body->points.count; i++)
            light[i] = 1;
        return;
    }
    struct body_light *cached = &world->lights.bodies.items[world_slot(world, body)];
    if (atomic_load_explicit(&cached->revision, memory_order_acquire) != world->revision)
        fill_body_light(world, body, scratch, cached);
    for (size_t i = 0; i < body->points.count; i++)
        light[i] = atomic_load_explicit(&cached->points[i], memory_order_relaxed);
}

double light_on_body(const struct world *world, const struct entity *body, slot_array *scratch)
{
    double light[BODY_POINTS_MAX], sum = 0;
    light_on_points(world, body, scratch, light);
    for (size_t i = 0; i < body->points.count; i++)
        sum += light[i];
    return sum / body->points.count;
}
