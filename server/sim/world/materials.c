#include "sim/world/materials.h"

#include "sim/world/world.h"

enum {
    DEFAULT_MATERIAL,
    IGNORED_MATERIAL,
    DEFAULT_LOSS_DB = 25
};

#define ROW(member, ...) SETTING_AS(#member, struct named_material, material.member, __VA_ARGS__)

static const struct setting rows[] = {
    REQUIRED_NAME(struct named_material, name,
                  "The material to create or edit; \"default\" is that of all else."),
    ROW(sight, NUMBER, 0, 0, 1, "The share of sight that passes through it; glass is 1."),
    ROW(sight_per_m, NUMBER, 0, 0, 1,
        "For smoke and foliage: the share that passes each metre of a solid.",
        .flags = SETTING_OPTIONAL),
    ROW(sound_loss_db, NUMBER, 0, 0, 1000,
        "What a sound loses in it: 25 unless given, or 0 with sight_per_m.",
        .flags = SETTING_OPTIONAL),
    ROW(layers, INTEGER, UINT32_MAX, 0, UINT32_MAX, "Its layers, a bit each, for obstruct_layers."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct named_material, rows);

void materials_init(struct world *world)
{
    const struct named_material built_in[] = {
        [DEFAULT_MATERIAL] = {.name = "default", .material = {0, NAN, DEFAULT_LOSS_DB, UINT32_MAX}},
        [IGNORED_MATERIAL] = {.name = "ignore", .material = {1, NAN, 0, 0}}};
    array_append(&world->materials.all, built_in, COUNT_OF(built_in));
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        scene_set_material(world->scene, (uint16_t)i, &built_in[i].material);
}

static size_t index_of(const struct materials *materials, const char *name)
{
    size_t index = 0;
    while (index < materials->all.count && strcmp(materials->all.items[index].name, name) != 0)
        index++;
    return index;
}

bool materials_find(const struct materials *materials, const char *name, uint16_t *index,
                    struct error *error)
{
    *index = (uint16_t)index_of(materials, name);
    if (*index < materials->all.count)
        return true;
    struct nearest nearest = {.wanted = name};
    array_for(material, &materials->all)
        nearest_offer(&nearest, material->name);
    return undefined_name("material", &nearest, error);
}

static bool apply_material(struct world *world, const struct item *item, struct error *error)
{
    struct materials *materials = &world->materials;
    struct named_material edited;
    if (!world_read(world, &material_verb.schema, item, &edited, error))
        return false;
    size_t index = index_of(materials, edited.name);
    if (index == IGNORED_MATERIAL)
        return error_set(error, "that name is taken: it stands for no material at all");
    bool is_new = index == materials->all.count;
    struct definition merged;
    if ((is_new && !within_limit(index - 2, world->limits.definitions, "definitions", error)) ||
        !definition_merge(&merged, is_new ? NULL : &materials->all.items[index].definition, item,
                          error))
        return false;
    settings_read(&material_verb.schema, merged.fields, merged.count, world->coordinates, &edited,
                  error);
    edited.definition = merged;
    if (!is_set(edited.material.sound_loss_db))
        edited.material.sound_loss_db = is_set(edited.material.sight_per_m) ? 0 : DEFAULT_LOSS_DB;
    array_extend(&materials->all, index + 1);
    definition_free(&materials->all.items[index].definition);
    materials->all.items[index] = edited;
    materials->changed = true;
    scene_set_material(world->scene, (uint16_t)index, &edited.material);
    return true;
}

const struct world_verb material_verb = {
    {"material", "Creates or edits a material.", {&table}, VERB_DEFINES("name")},
    STAGE_DEFINE,
    apply_material};

struct rule_settings {
    const char *object, *source, *material;
};

static const struct field any_name = TEXTS_FIELD("pattern", "*");

static const struct setting rule_rows[] = {
    SETTING(struct rule_settings, object, TEXT, 0, 0, 256,
            "A pattern for the object's name: * is any text and ? any letter, in either case.",
            .initial_list = &any_name),
    SETTING(struct rule_settings, source, TEXT, 0, 0, 256,
            "A pattern for the name of the level's own material.", .initial_list = &any_name),
    REQUIRED_NAME(struct rule_settings, material, "The material that it gets, or \"ignore\"."),
};

static const struct settings_table rule_table = SETTINGS_TABLE("", struct rule_settings, rule_rows);

static bool apply_rule(struct world *world, const struct item *item, struct error *error)
{
    struct materials *materials = &world->materials;
    struct rule_settings settings;
    struct material_rule rule;
    if (!world_read(world, &level_material_verb.schema, item, &settings, error) ||
        !materials_find(materials, settings.material, &rule.material, error))
        return false;
    size_t index = 0;
    while (index < materials->rules.count &&
           (strcmp(materials->rules.items[index].object, settings.object) != 0 ||
            strcmp(materials->rules.items[index].source, settings.source) != 0))
        index++;
    if (!within_limit(index, world->limits.definitions, "definitions", error) ||
        !definition_merge(&rule.definition, NULL, item, error))
        return false;
    rule.object = arena_text(&rule.definition.arena, settings.object);
    rule.source = arena_text(&rule.definition.arena, settings.source);
    array_extend(&materials->rules, index + 1);
    definition_free(&materials->rules.items[index].definition);
    materials->rules.items[index] = rule;
    materials->changed = true;
    return true;
}

const struct world_verb level_material_verb = {
    {"level_material",
     "Gives a material to a level's surfaces by their names. The first rule that matches wins.",
     {&rule_table},
     VERB_DEFINES("object", "source")},
    STAGE_DEFINE,
    apply_rule};

uint16_t materials_for_surface(const struct materials *materials, struct level_part surface)
{
    array_for(rule, &materials->rules)
        if (text_matches(rule->object, surface.object) &&
            text_matches(rule->source, surface.material))
            return rule->material;
    size_t index = index_of(materials, surface.material);
    /* Exporters call a missing material "default", which should not beat the occluder's own. */
    bool named = index > IGNORED_MATERIAL && index < materials->all.count;
    return named ? (uint16_t)index : MATERIAL_OF_SHAPE;
}

void materials_free(struct materials *materials)
{
    array_for(material, &materials->all)
        definition_free(&material->definition);
    array_for(rule, &materials->rules)
        definition_free(&rule->definition);
    array_free(&materials->all);
    array_free(&materials->rules);
}
