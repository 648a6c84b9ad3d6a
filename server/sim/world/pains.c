#include "sim/world/pains.h"

#include "sim/world/world.h"

static const struct setting rows[] = {
    REQUIRED_NAME(struct pain_type, name, "The kind of pain to create or edit."),
    SETTING(struct pain_type, fade_per_s, NUMBER, 0.2, 0, 1e6, "How fast its level falls."),
};

static const struct setting effect_rows[] = {
    SETTING_AS("*", struct pain_effect, share, NUMBER, 0, 0, 1,
               "How much of the named sense it takes away at level 1."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct pain_type, rows);
static const struct settings_table effect_table =
    SETTINGS_TABLE("effects", struct pain_effect, effect_rows);

static uint32_t index_of(const struct world *world, const char *name)
{
    uint32_t index = 0;
    while (index < world->pain_types.count &&
           strcmp(world->pain_types.items[index].name, name) != 0)
        index++;
    return index;
}

bool pain_type_find(const struct world *world, const char *name, uint32_t *index,
                    struct error *error)
{
    *index = index_of(world, name);
    if (*index < world->pain_types.count)
        return true;
    struct nearest nearest = {.wanted = name};
    array_for(known, &world->pain_types)
        nearest_offer(&nearest, known->name);
    return undefined_name("pain", &nearest, error);
}

static void read_effects(struct pain_type *type)
{
    struct definition *definition = &type->definition;
    type->effects = arena_alloc(&definition->arena, definition->count, sizeof *type->effects);
    for (size_t i = 0; i < definition->count; i++) {
        struct setting_path path;
        struct error checked_already;
        const struct field *field = &definition->fields[i];
        if (!schema_find(&pain_type_verb.schema, field->name, &path, &checked_already) ||
            path.table == 0)
            continue;
        struct pain_effect *effect = &type->effects[type->effect_count++];
        effect->sense = arena_text(&definition->arena, path.name);
        setting_store(path.row, field, COORDINATES_GLTF, effect, &checked_already);
    }
}

static double level_now(const struct world *world, const struct pain *pain)
{
    double elapsed_s = (double)(world->time_us - pain->since_us) / 1e6;
    return greater(0, pain->level - world->pain_types.items[pain->type].fade_per_s * elapsed_s);
}

/* A new rate of fading counts from now, and so cannot bring back a pain that has gone. */
static void restart_fading(struct world *world, uint32_t type)
{
    array_for(entity, &world->entities)
        array_for(pain, &entity->pains)
            if (pain->type == type)
                *pain = (struct pain){type, level_now(world, pain), world->time_us};
}

static bool apply_type(struct world *world, const struct item *item, struct error *error)
{
    const struct schema *schema = &pain_type_verb.schema;
    struct pain_type edited;
    if (!world_read(world, schema, item, &edited, error))
        return false;
    for (size_t i = 0; i < item->field_count; i++) {
        struct setting_path path;
        if (schema_find(schema, item->fields[i].name, &path, error) && path.table == 1 &&
            !world_knows_sense(world, path.name, error))
            return error_prefix(error, "effects: ");
    }
    uint32_t index = index_of(world, edited.name);
    bool is_new = index == world->pain_types.count;
    struct definition merged;
    if (!within_limit(index, world->limits.definitions, "definitions", error) ||
        !definition_merge(&merged, is_new ? NULL : &world->pain_types.items[index].definition, item,
                          error))
        return false;
    settings_read(schema, merged.fields, merged.count, world->coordinates, &edited, error);
    edited.definition = merged;
    read_effects(&edited);
    if (!is_new && edited.fade_per_s != world->pain_types.items[index].fade_per_s)
        restart_fading(world, index);
    array_extend(&world->pain_types, index + 1);
    definition_free(&world->pain_types.items[index].definition);
    world->pain_types.items[index] = edited;
    return true;
}

const struct world_verb pain_type_verb = {{"pain_type",
                                           "Creates or edits a kind of pain.",
                                           {&table, &effect_table},
                                           VERB_DEFINES("name")},
                                          STAGE_DEFINE,
                                          apply_type};

struct pain_settings {
    uint64_t id;
    const char *name;
    double level;
};

static const struct setting pain_rows[] = {
    REQUIRED_ID(struct pain_settings, id, "The entity that suffers it."),
    REQUIRED_NAME(struct pain_settings, name, "The kind of pain."),
    SETTING(struct pain_settings, level, NUMBER, 1, 0, 1, "Its level from now on; 0 cures it."),
};

static const struct settings_table pain_table = SETTINGS_TABLE("", struct pain_settings, pain_rows);

static bool apply_pain(struct world *world, const struct item *item, struct error *error)
{
    struct pain_settings settings;
    struct entity *entity;
    if (!world_read(world, &pain_verb.schema, item, &settings, error) ||
        !world_find(world, "id", settings.id, &entity, error))
        return false;
    uint32_t type;
    if (!pain_type_find(world, settings.name, &type, error))
        return false;
    array_keep(&entity->pains, pain, pain->type != type && level_now(world, pain) > 0);
    array_push(&entity->pains, (struct pain){type, settings.level, world->time_us});
    return true;
}

const struct world_verb pain_verb = {{"pain",
                                      "Dulls an entity's senses until the pain fades.",
                                      {&pain_table},
                                      VERB_SETS("id", "name")},
                                     STAGE_ACT,
                                     apply_pain};

double pain_factor(const struct world *world, const struct entity *observer, const char *sense)
{
    double factor = 1;
    array_for(pain, &observer->pains) {
        const struct pain_type *type = &world->pain_types.items[pain->type];
        double level = level_now(world, pain);
        for (size_t i = 0; level > 0 && i < type->effect_count; i++)
            if (sense_covers(type->effects[i].sense, sense))
                factor *= 1 - level * type->effects[i].share;
    }
    return factor;
}

void pain_types_free(struct world *world)
{
    array_for(type, &world->pain_types)
        definition_free(&type->definition);
    array_free(&world->pain_types);
}
