#include "sim/world/profiles.h"

#include "base/text.h"
#include "sim/world/presets.h"
#include "sim/world/world.h"

enum {
    EXTENDS_DEPTH_MAX = 32
};

#define ROW(...) SETTING(struct profile_core, __VA_ARGS__)

static const struct field default_notice_tags = TEXTS_FIELD("notice_tags", "corpse", "alarm");

static const struct setting rows[] = {
    REQUIRED_NAME(struct profile_core, name, "The profile to create or edit."),
    ROW(extends, TEXT, 0, 0, NAME_MAX_BYTES, "The profile whose settings it starts from."),
    ROW(affiliation, CHOICES, 1 << RELATION_ENEMY | 1 << RELATION_NEUTRAL, 0, 0,
        "Whom its senses notice, damage excepted.", .choices = relation_names),
    ROW(notice_tags, TEXTS, 0, 0, TAGS_MAX, "An entity with one of these tags is an enemy.",
        .initial_list = &default_notice_tags),
    ROW(on_demand, BOOL, false, 0, 1, "Dormant except while a subscription names the observer."),
};

const struct settings_table profile_core_table = SETTINGS_TABLE("", struct profile_core, rows);

bool profiles_find(const struct profiles *profiles, const char *name, uint32_t *index,
                   struct error *error)
{
    *index = text_pool_find(&profiles->names, name);
    if (*index != NO_INDEX)
        return true;
    struct nearest nearest = {.wanted = name};
    array_for(profile, &profiles->all)
        nearest_offer(&nearest, profile->name);
    for (const struct preset *preset = presets; preset->name; preset++)
        if (strcmp(preset->name, name) != 0)
            nearest_offer(&nearest, preset->name);
    return undefined_name("profile", &nearest, error);
}

const void *profile_section(const struct resolved_profile *profile,
                            const struct settings_table *table)
{
    const struct section *section = profile->sections;
    while (section->table != table)
        section++;
    return section->values;
}

static void resolved_free(struct resolved_profile *resolved)
{
    if (resolved)
        arena_free(&resolved->arena);
    memory_free(resolved);
}

/* The section that a name has in a table, made in its sorted place if it is new. */
static struct section *section_for(struct resolved_profile *resolved, size_t first,
                                   const struct settings_table *table, const char *name)
{
    struct section *section = resolved->sections + first;
    struct section *end = resolved->sections + resolved->section_count;
    while (section < end && strcmp(section->name, name) < 0)
        section++;
    if (section < end && strcmp(section->name, name) == 0)
        return section;
    if (resolved->section_count - first == NAMED_SECTIONS_MAX)
        return NULL;
    memmove(section + 1, section, (size_t)(end - section) * sizeof *section);
    resolved->section_count++;
    *section =
        (struct section){table, name == table->prefix ? name : arena_text(&resolved->arena, name),
                         arena_alloc(&resolved->arena, 1, table->size)};
    settings_reset(table, section->values);
    return section;
}

struct located_field {
    struct field field;
    struct setting_path path;
};

typedef ARRAY(struct located_field) located_fields;

static bool fill_table(const struct world *world, size_t index, const located_fields *fields,
                       struct resolved_profile *resolved, struct error *error)
{
    const struct settings_table *table = world->profiles.schema.tables[index];
    size_t first = resolved->section_count;
    bool named = strchr(table->prefix, '*') != NULL;
    if (!named)
        section_for(resolved, first, table, table->prefix);
    array_for(located, fields) {
        if (located->path.table != index)
            continue;
        const char *name = named ? located->path.name : table->prefix;
        if (strcmp(table->prefix, CUSTOM_SENSES) == 0 && world_has_built_in_sense(world, name))
            return error_set(error, "senses.%s: that is the name of a built-in sense", name);
        struct section *section = section_for(resolved, first, table, name);
        if (!section)
            return error_set(error, "it has more than %d of %s", NAMED_SECTIONS_MAX, table->prefix);
        if (!setting_store(located->path.row, &located->field, world->coordinates, section->values,
                           error))
            return false;
    }
    for (size_t i = first; table->finish && i < resolved->section_count; i++)
        if (!table->finish(resolved->sections[i].values, error))
            return named && error_prefix(error, "%.*s%s: ", (int)strcspn(table->prefix, "*"),
                                         table->prefix, resolved->sections[i].name);
    return true;
}

/* Every field from the furthest ancestor's to the profile's own, copied into `arena`. */
static bool gather_fields(const struct profiles *profiles, uint32_t index, located_fields *fields,
                          struct arena *arena, struct error *error)
{
    uint32_t chain[EXTENDS_DEPTH_MAX];
    size_t depth = 0;
    for (; index != NO_INDEX; index = profiles->all.items[index].parent) {
        if (depth == EXTENDS_DEPTH_MAX)
            return error_set(error, "extends goes more than %d deep", EXTENDS_DEPTH_MAX);
        chain[depth++] = index;
    }
    while (depth-- > 0) {
        const struct definition *definition = &profiles->all.items[chain[depth]].definition;
        for (size_t i = 0; i < definition->count; i++) {
            struct located_field *located = array_add(fields);
            located->field = field_copy(&definition->fields[i], arena);
            if (!schema_find(&profiles->schema, located->field.name, &located->path, error))
                return false;
        }
    }
    return true;
}

static struct resolved_profile *resolve(const struct world *world, uint32_t index,
                                        struct error *error)
{
    struct resolved_profile *resolved = memory_alloc(1, sizeof *resolved);
    located_fields fields = {0};
    bool good = gather_fields(&world->profiles, index, &fields, &resolved->arena, error);
    resolved->sections =
        arena_alloc(&resolved->arena, SCHEMA_TABLES_MAX + fields.count, sizeof(struct section));
    for (size_t table = 0; good && world->profiles.schema.tables[table]; table++)
        good = fill_table(world, table, &fields, resolved, error);
    array_free(&fields);
    if (!good) {
        resolved_free(resolved);
        return NULL;
    }
    resolved->core = *(const struct profile_core *)profile_section(resolved, &profile_core_table);
    world->profiles.link(resolved);
    return resolved;
}

static bool descends_from(const struct profiles *profiles, uint32_t index, uint32_t ancestor)
{
    while (index != NO_INDEX && index != ancestor)
        index = profiles->all.items[index].parent;
    return index == ancestor;
}

static void count_senses(struct profiles *profiles, struct resolved_profile *resolved, bool in_use)
{
    for (size_t i = 0; resolved && i < resolved->section_count; i++) {
        struct section *section = &resolved->sections[i];
        if (strcmp(section->table->prefix, CUSTOM_SENSES) != 0)
            continue;
        uint32_t number = text_pool_add(&profiles->sense_names, section->name);
        section->name = profiles->sense_names.texts.items[number];
        array_extend(&profiles->sense_users, (size_t)number + 1);
        profiles->sense_users.items[number] += in_use ? 1 : UINT32_MAX;
    }
}

static void install(struct profiles *profiles, uint32_t index, struct resolved_profile *resolved)
{
    struct profile *profile = &profiles->all.items[index];
    count_senses(profiles, profile->resolved, false);
    count_senses(profiles, resolved, true);
    array_push(&profiles->retired, profile->resolved);
    profile->resolved = resolved;
    profile->changed = true;
}

/* Resolves a profile and all that extend it again: all of them, or none. */
static bool resolve_family(struct world *world, uint32_t head, struct error *error)
{
    struct profiles *profiles = &world->profiles;
    slot_array family = {0};
    array_push(&family, head);
    for (uint32_t i = 0; profiles->all.items[head].is_extended && i < profiles->all.count; i++)
        if (i != head && descends_from(profiles, i, head))
            array_push(&family, i);
    struct resolved_profile **fresh = memory_alloc(family.count, sizeof *fresh);
    bool good = true;
    for (size_t i = 0; good && i < family.count; i++) {
        fresh[i] = resolve(world, family.items[i], error);
        good = fresh[i] || (i > 0 && error_prefix(error, "in \"%s\", which extends it: ",
                                                  profiles->all.items[family.items[i]].name));
    }
    for (size_t i = 0; i < family.count; i++) {
        if (good)
            install(profiles, family.items[i], fresh[i]);
        else
            resolved_free(fresh[i]);
    }
    memory_free(fresh);
    array_free(&family);
    return good;
}

static bool find_parent(const struct profiles *profiles, uint32_t index, struct profile *edited,
                        struct error *error)
{
    const char *parent = definition_text(&edited->definition, "extends");
    edited->parent = NO_INDEX;
    if (!parent[0])
        return true;
    if (strcmp(parent, edited->name) == 0)
        return error_set(error, "it extends itself, which is a cycle");
    if (!profiles_find(profiles, parent, &edited->parent, error))
        return error_prefix(error, "extends: ");
    if (descends_from(profiles, edited->parent, index))
        return error_set(error, "extends \"%s\", which extends it in turn: a cycle", parent);
    return true;
}

static bool apply_profile(struct world *world, const struct item *item, struct error *error)
{
    struct profiles *profiles = &world->profiles;
    struct profile_core core;
    if (!world_read(world, &profiles->schema, item, &core, error))
        return false;
    uint32_t index = text_pool_find(&profiles->names, core.name);
    bool is_new = index == NO_INDEX;
    if (is_new)
        index = (uint32_t)profiles->all.count;
    if (is_new && !within_limit(index, world->limits.definitions, "definitions", error))
        return false;
    struct profile old = is_new ? (struct profile){0} : profiles->all.items[index], edited = old;
    if (!definition_merge(&edited.definition, &old.definition, item, error))
        return false;
    edited.name = definition_text(&edited.definition, "name");
    if (!find_parent(profiles, index, &edited, error)) {
        definition_free(&edited.definition);
        return false;
    }
    array_extend(&profiles->all, index + 1);
    profiles->all.items[index] = edited;
    if (!resolve_family(world, index, error)) {
        profiles->all.items[index] = old;
        profiles->all.count -= is_new;
        definition_free(&edited.definition);
        return false;
    }
    definition_free(&old.definition);
    text_pool_add(&profiles->names, edited.name);
    if (edited.parent != NO_INDEX)
        profiles->all.items[edited.parent].is_extended = true;
    world->relations_changed = true;
    return true;
}

/* Its other tables come from the stages: see catalog.c. */
const struct world_verb profile_verb = {{"profile",
                                         "Creates or edits a profile. Beliefs are kept.",
                                         {&profile_core_table},
                                         VERB_DEFINES("name")},
                                        STAGE_DEFINE,
                                        apply_profile};

void profiles_sum_needs(struct profiles *profiles)
{
    struct profile_needs *all = &profiles->needs;
    *all = (struct profile_needs){0};
    array_for(profile, &profiles->all) {
        const struct profile_needs *own = &profile->resolved->needs;
        all->motion |= own->motion;
        all->interval_per_step = greater(all->interval_per_step, own->interval_per_step);
        all->see_through_m = greater(all->see_through_m, own->see_through_m);
    }
}

void profiles_begin_frame(struct profiles *profiles)
{
    if (profiles->retired.count == 0)
        return;
    array_for(resolved, &profiles->retired)
        resolved_free(*resolved);
    profiles->retired.count = 0;
    array_for(profile, &profiles->all)
        profile->changed = false;
}

void profiles_free(struct profiles *profiles)
{
    profiles_begin_frame(profiles);
    array_for(profile, &profiles->all) {
        definition_free(&profile->definition);
        resolved_free(profile->resolved);
    }
    array_free(&profiles->all);
    text_pool_free(&profiles->names);
    text_pool_free(&profiles->sense_names);
    array_free(&profiles->sense_users);
    array_free(&profiles->retired);
}

bool sense_covers(const char *detector, const char *emitted)
{
    size_t length = strlen(detector);
    return strncmp(detector, emitted, length) == 0 &&
           (emitted[length] == '\0' || emitted[length] == '.');
}

bool profiles_declare_sense(const struct profiles *profiles, const char *name, struct error *error)
{
    char *const *senses = profiles->sense_names.texts.items;
    const uint32_t *users = profiles->sense_users.items;
    for (size_t i = 0; i < profiles->sense_users.count; i++)
        if (users[i] > 0 && (sense_covers(senses[i], name) || sense_covers(name, senses[i])))
            return true;
    struct nearest nearest = {.wanted = name};
    for (size_t i = 0; i < profiles->sense_users.count; i++)
        if (users[i] > 0)
            nearest_offer(&nearest, senses[i]);
    return undefined_name("sense", &nearest, error);
}

bool world_knows_sense(const struct world *world, const char *name, struct error *error)
{
    if (world_has_built_in_sense(world, name) ||
        profiles_declare_sense(&world->profiles, name, error))
        return true;
    struct nearest nearest = {.wanted = name};
    for (const char *const *sense = world->built_in_senses; *sense; sense++)
        nearest_offer(&nearest, *sense);
    return nearest.best[0] ? undefined_name("sense", &nearest, error) : false;
}
