#include "sim/world/entity.h"

#include "sim/world/verb.h"

#define ROW(...) SETTING(struct entity, __VA_ARGS__)

static const struct field default_facing = NUMBERS_FIELD("facing", 1, 0, 0);
static const struct field default_points = NUMBERS_FIELD("points", 1.6, 1.0, 0.4);

static const struct setting rows[] = {
    REQUIRED_ID(struct entity, id, "The game's own id for it."),
    ROW(name, TEXT, 0, 0, 256, "What tools and errors call it."),
    ROW(at, POSITION, 0, 0, 0, "Where its feet are."),
    ROW(facing, DIRECTION, 0, 0, 0, "Which way its body faces.", .initial_list = &default_facing),
    ROW(look, DIRECTION, 0, 0, 0, "Where its head looks; along facing unless given.",
        .flags = SETTING_OPTIONAL),
    ROW(up, DIRECTION, 0, 0, 0, "From its feet to its head; the world's up unless given.",
        .flags = SETTING_OPTIONAL),
    ROW(team, INTEGER, 0, 0, TEAM_MAX, "Equal teams are allies and others enemies; 0 is neutral."),
    ROW(tags, TEXTS, 0, 0, TAGS_MAX, "Labels for notice_tags, sensors and subscriptions."),
    ROW(layers, INTEGER, 1, 0, UINT32_MAX, "Its layers, a bit each, for detect_layers."),
    ROW(squad, ID, 0, 0, 0, "Observers with the same squad, other than 0, warn one another."),
    SETTING_AS("profile", struct entity, profile_name, TEXT, 0, 0, NAME_MAX_BYTES,
               "Having one makes it an observer; empty takes it away."),
    ROW(dormant, BOOL, false, 0, 1, "Stops its senses. Others still sense it."),
    ROW(eye_height_m, NUMBER, 1.6, -1000, 1000, "The height of its eye and ear above its feet."),
    ROW(eye, TRIPLE, 0, -1000, 1000, "Where its eye and ear are, in place of eye_height_m.",
        .flags = SETTING_OPTIONAL),
    SETTING_AS("stance", struct entity, stance_name, TEXT, 0, 0, NAME_MAX_BYTES,
               "Sets its points, eye and radius: standing, crouched, prone or one of the game's."),
    ROW(size_m, TRIPLE, 0, 0, BODY_SIZE_MAX_M,
        "The box, from its feet up, of what is larger than a person.", .flags = SETTING_OPTIONAL),
    ROW(rides, ID, 0, 0, 0, "The vehicle whose occluders its own rays ignore; 0 for none."),
    ROW(down, BOOL, false, 0, 1,
        "Dead or knocked out: its senses end and its beliefs expire. Others still sense it."),
    SETTING_AS("clue", struct entity, clue.value, NUMBER, 0, 0, 1,
               "Above 0, it is a clue, and this is the alert that finding it raises."),
    ROW(disguise_team, NUMBER, 0, 0, TEAM_MAX, "The team that observers take it for.",
        .flags = SETTING_OPTIONAL),
    ROW(radius_m, NUMBER, DEFAULT_RADIUS_M, 0, 1000, "The radius of its body, for touch."),
    ROW(points, POINTS, 0, 0, 0, "The points of its body that sight looks for.",
        .initial_list = &default_points),
    ROW(visibility, NUMBER, 1, 0, VISIBILITY_MAX,
        "The game's light and camouflage; 0 is invisible."),
    ROW(ambient_db, NUMBER, 0, -100, 300, "The noise round it, which masks quieter sounds."),
    ROW(passive_db, NUMBER, 0, -100, 300, "The loudness at 1 m of a steady sound that it makes.",
        .flags = SETTING_OPTIONAL),
    ROW(passive_tags, TEXTS, 0, 0, TAGS_MAX, "Labels that go with its steady sound."),
    ROW(max_health, NUMBER, 100, 0, 1e15, "What damage to it is measured against.",
        .flags = SETTING_ABOVE),
    ROW(represents, ID, 0, 0, 0,
        "The entity that it counts as, such as a gun's holder; 0 for none."),
};

const struct settings_table entity_table = SETTINGS_TABLE("", struct entity, rows);

static const struct setting emission_rows[] = {
    SETTING(struct emission, enabled, BOOL, true, 0, 1,
            "Whether this sense, built-in or custom, can pick the entity up."),
    SETTING(struct emission, radius_m, NUMBER, 0, 0, 1e4, "How far a custom emission spreads."),
    SETTING(struct emission, box_m, TRIPLE, 0, 0, 2e4,
            "The size of a box that replaces the sphere.", .flags = SETTING_OPTIONAL),
    SETTING(struct emission, strength, NUMBER, 1, 0, 1, "The strength of a custom emission."),
};

const struct settings_table emission_table =
    SETTINGS_TABLE("emits.*", struct emission, emission_rows);

static const struct setting zone_rows[] = {
    SETTING_AS(
        "*", struct zone, occluder, ID, 0, 0, 0,
        "The occluder whose inside replaces the range of hearing or a custom sense; 0 for none.",
        .flags = SETTING_OPTIONAL),
};

const struct settings_table zone_table = SETTINGS_TABLE("zones", struct zone, zone_rows);

struct basis entity_basis_towards(const struct entity *entity, struct vec3 direction)
{
    struct vec3 up = entity->up, right = vec3_cross(direction, up);
    if (vec3_largest(right) < 1e-9) /* it looks straight up or down, so any side will do */
        right = vec3_cross(fabs(up.x) < 0.5 ? (struct vec3){1, 0, 0} : (struct vec3){0, 0, 1}, up);
    right = vec3_unit(right);
    return (struct basis){vec3_cross(up, right), up, right};
}

struct basis entity_basis(const struct entity *entity)
{
    return entity_basis_towards(entity, entity->facing);
}

bool entity_emits(const struct entity *entity, const char *sense)
{
    if (!entity->muted)
        return true;
    array_for(emission, &entity->emissions)
        if (strcmp(emission->sense, sense) == 0)
            return emission->enabled;
    return true;
}

bool tags_have(struct text_list tags, const char *tag)
{
    for (size_t i = 0; i < tags.count; i++)
        if (strcmp(tags.items[i], tag) == 0)
            return true;
    return false;
}

bool tags_meet(struct text_list a, struct text_list b)
{
    for (size_t i = 0; i < a.count; i++)
        if (tags_have(b, a.items[i]))
            return true;
    return false;
}

static size_t texts_size(struct text_list list)
{
    size_t size = 0;
    for (size_t i = 0; i < list.count; i++)
        size += sizeof(char *) + strlen(list.items[i]) + 1;
    return size;
}

static const char *take_text(const char *text, char **next)
{
    size_t bytes = strlen(text) + 1;
    *next += bytes;
    return memcpy(*next - bytes, text, bytes);
}

static void take_list(struct text_list *list, const char **items, char **next)
{
    for (size_t i = 0; i < list->count; i++)
        items[i] = take_text(list->items[i], next);
    list->items = items;
}

/* The name, both lists and their texts share one block, which `tags.items` starts. */
void entity_take_texts(struct entity *entity)
{
    const char *name = entity->name ? entity->name : "";
    const char **items = memory_alloc(
        texts_size(entity->tags) + texts_size(entity->passive_tags) + strlen(name) + 1, 1);
    char *next = (char *)(items + entity->tags.count + entity->passive_tags.count);
    take_list(&entity->tags, items, &next);
    take_list(&entity->passive_tags, items + entity->tags.count, &next);
    entity->name = take_text(name, &next);
}

static void derive_extras(struct entity *entity, struct vec3 middle)
{
    struct vec3 size = entity->size_m;
    entity->has_look = is_set(entity->look.x);
    entity->has_eye = is_set(entity->eye.x);
    entity->is_large = is_set(size.x);
    entity->may_mislead |= entity->clue.value > 0 || is_set(entity->disguise_team);
    entity->eye_lean = 1;
    entity->buried_points = 0;
    if (entity->has_eye)
        entity->reach_m = greater(entity->reach_m, vec3_distance(entity->eye, middle));
    if (entity->is_large) {
        struct vec3 corner = {size.x / 2, greater(middle.y, size.y - middle.y), size.z / 2};
        entity->reach_m = greater(entity->reach_m, vec3_length(corner));
    }
}

void entity_derive(struct entity *entity)
{
    if (!is_set(entity->up.x))
        entity->up = (struct vec3){0, 1, 0};
    entity->height_m = 0;
    entity->has_side_points = false;
    for (size_t i = 0; i < entity->points.count; i++) {
        struct vec3 offset = entity->points.offsets[i];
        entity->height_m = greater(entity->height_m, offset.y);
        entity->has_side_points |= offset.x != 0 || offset.z != 0;
    }
    struct vec3 middle = {0, entity_is_upright(entity) ? entity->height_m / 2 : 0, 0};
    entity->reach_m =
        greater(fabs(entity->eye_height_m - middle.y),
                vec3_distance((struct vec3){entity->radius_m, entity->height_m, 0}, middle));
    for (size_t i = 0; i < entity->points.count; i++)
        entity->reach_m =
            greater(entity->reach_m, vec3_distance(entity->points.offsets[i], middle));
    derive_extras(entity, middle);
    entity->has_steady_sound = is_set(entity->passive_db);
    entity->muted = entity->emits = false;
    array_for(emission, &entity->emissions)
        *(emission->enabled ? &entity->emits : &entity->muted) = true;
}

void entity_free(struct entity *entity)
{
    array_for(emission, &entity->emissions)
        memory_free(emission->sense);
    array_for(report, &entity->reports)
        memory_free(report->sense);
    array_for(zone, &entity->zones)
        memory_free(zone->sense);
    array_free(&entity->zones);
    array_free(&entity->ignored_owners);
    array_free(&entity->emissions);
    array_free(&entity->reports);
    array_free(&entity->overrides);
    array_free(&entity->pains);
    array_free(&entity->subscriptions);
    memory_free((void *)entity->tags.items);
    *entity = (struct entity){0};
}
