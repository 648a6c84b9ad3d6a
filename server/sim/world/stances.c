#include "sim/world/stances.h"

#include "sim/world/world.h"

/* Bits of an entity's `from_stance`. */
enum {
    STANCE_POINTS = 1,
    STANCE_EYE = 2,
    STANCE_RADIUS = 4
};

static const struct stance built_in[] = {
    {.name = "standing", {3, {{0, 1.6, 0}, {0, 1.0, 0}, {0, 0.4, 0}}}, {0, 1.6, 0}, NAN},
    {.name = "crouched", {3, {{0, 1.0, 0}, {0, 0.7, 0}, {0, 0.3, 0}}}, {0, 1.0, 0}, NAN},
    {.name = "prone", {3, {{0.8, 0.3, 0}, {0, 0.25, 0}, {-0.8, 0.15, 0}}}, {0.8, 0.3, 0}, NAN},
};

static const struct setting rows[] = {
    REQUIRED_NAME(struct stance, name,
                  "The stance to create or edit; standing, crouched and prone are built in."),
    SETTING(struct stance, points, POINTS, 0, 0, 0, "The body's points in this stance."),
    SETTING(struct stance, eye, TRIPLE, 0, -1000, 1000, "Where the eye is in this stance.",
            .flags = SETTING_OPTIONAL),
    SETTING(struct stance, radius_m, NUMBER, 0, 0, 1000, "The body's radius in this stance.",
            .flags = SETTING_OPTIONAL),
};

static const struct settings_table table = SETTINGS_TABLE("", struct stance, rows);

void stances_init(struct world *world)
{
    array_append(&world->stances, built_in, COUNT_OF(built_in));
}

bool stance_find(const struct world *world, const char *name, uint32_t *number, struct error *error)
{
    for (*number = 1; *number <= world->stances.count; ++*number)
        if (strcmp(world->stances.items[*number - 1].name, name) == 0)
            return true;
    struct nearest nearest = {.wanted = name};
    array_for(stance, &world->stances)
        nearest_offer(&nearest, stance->name);
    return undefined_name("stance", &nearest, error);
}

static unsigned members_of(const struct stance *stance)
{
    return (stance->points.count > 0 ? STANCE_POINTS : 0) |
           (is_set(stance->eye.x) ? STANCE_EYE : 0) |
           (is_set(stance->radius_m) ? STANCE_RADIUS : 0);
}

static void copy_members(struct entity *entity, const struct stance *stance, unsigned members)
{
    if (members & STANCE_POINTS)
        entity->points = stance->points;
    if (members & STANCE_EYE) {
        bool on_axis = stance->eye.x == 0 && stance->eye.z == 0;
        entity->eye_height_m = stance->eye.y;
        entity->eye = on_axis ? (struct vec3){NAN, NAN, NAN} : stance->eye;
    }
    if (members & STANCE_RADIUS)
        entity->radius_m = stance->radius_m;
}

/* What the last stance gave, and this one does not, goes back to the default. */
static void take_stance(const struct world *world, struct entity *entity, unsigned kept)
{
    struct stance defaults = built_in[0];
    defaults.radius_m = DEFAULT_RADIUS_M;
    copy_members(entity, &defaults, entity->from_stance & ~kept);
    entity->from_stance = 0;
    if (entity->stance == 0)
        return;
    const struct stance *stance = &world->stances.items[entity->stance - 1];
    entity->from_stance = (uint8_t)(members_of(stance) & ~kept);
    copy_members(entity, stance, entity->from_stance);
}

static bool has_field(const struct item *item, const char *name)
{
    return field_find(item->fields, item->field_count, name) != NULL;
}

bool stance_follow_item(const struct world *world, struct entity *edited, const struct item *item,
                        struct error *error)
{
    const char *name = edited->stance_name;
    edited->stance_name = NULL;
    if (!name && edited->stance == 0)
        return true;
    bool has_eye = has_field(item, "eye"), has_height = has_field(item, "eye_height_m");
    unsigned given = (has_field(item, "points") ? STANCE_POINTS : 0) |
                     (has_eye || has_height ? STANCE_EYE : 0) |
                     (has_field(item, "radius_m") ? STANCE_RADIUS : 0);
    if (has_height && !has_eye && edited->from_stance & STANCE_EYE)
        edited->eye = (struct vec3){NAN, NAN, NAN};
    edited->from_stance &= (uint8_t)~given;
    if (!name)
        return true;
    edited->stance = 0;
    if (name[0] && !stance_find(world, name, &edited->stance, error))
        return false;
    take_stance(world, edited, given);
    return true;
}

static void reshape_entities(struct world *world, uint32_t number, unsigned old_members)
{
    array_for(entity, &world->entities) {
        if (!entity_lives(entity) || entity->stance != number)
            continue;
        take_stance(world, entity, old_members & ~(unsigned)entity->from_stance);
        entity_derive(entity);
        world->bodies.changed = true;
    }
}

static bool apply_stance(struct world *world, const struct item *item, struct error *error)
{
    struct stance edited;
    uint32_t number;
    if (!world_read(world, &stance_verb.schema, item, &edited, error))
        return false;
    bool is_new = !stance_find(world, edited.name, &number, error);
    if (is_new && !within_limit(world->stances.count - COUNT_OF(built_in),
                                world->limits.definitions, "definitions", error))
        return false;
    struct stance old = is_new ? edited : world->stances.items[number - 1];
    edited = old;
    settings_apply(&stance_verb.schema, item->fields, item->field_count, world->coordinates,
                   &edited, error);
    if (!definition_merge(&edited.definition, &old.definition, item, error))
        return false;
    edited.name = definition_text(&edited.definition, "name");
    definition_free(&old.definition);
    array_extend(&world->stances, number);
    world->stances.items[number - 1] = edited;
    if (!is_new)
        reshape_entities(world, number, members_of(&old));
    return true;
}

const struct world_verb stance_verb = {
    {"stance",
     "Creates or edits a stance. Entities that are in it change with it.",
     {&table},
     VERB_DEFINES("name")},
    STAGE_DEFINE,
    apply_stance};

void stances_free(struct world *world)
{
    array_for(stance, &world->stances)
        definition_free(&stance->definition);
    array_free(&world->stances);
}
