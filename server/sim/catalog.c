#include "sim/catalog.h"

#include "base/assert.h"
#include "sim/state.h"
#include "sim/summaries/replication.h"
#include "sim/world/surface.h"

static const struct world_verb *const world_verbs[] = {
    &world_settings_verb, &material_verb,        &level_material_verb, &pain_type_verb,
    &profile_verb,        &entity_verb,          &poses_verb,          &remove_verb,
    &occluder_verb,       &remove_occluder_verb, &opening_verb,        &remove_opening_verb,
    &walkable_verb,       &remove_walkable_verb, &link_verb,           &remove_link_verb,
    &teams_verb,          &relation_verb,        &subscribe_verb,      &unsubscribe_verb,
    &trail_verb,          &contact_verb,         &pain_verb,           &stance_verb,
    &light_verb,          &remove_light_verb,
};

static const struct command_verb *const command_verbs[] = {
    &confidence_verb, &evidence_verb, &forget_verb, &reset_verb, &poll_sensor_verb};

const struct query_verb *const query_verbs[] = {
    &visible_query, &in_range_query,       &all_in_range_query,
    &beliefs_query, &lines_of_sight_query, &sensor_query,
    &explain_query, &light_at_query,       &search_points_query,
    NULL,
};

/* A profile's tables, after its own and the senses'. */
static const struct settings_table *const later_tables[] = {
    &belief_table, &alert_table, &squad_table, &search_table, &sensor_table, &replication_table};

size_t list_actions(const struct sense *const *senses, struct action actions[CATALOG_MAX])
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(world_verbs); i++)
        actions[count++] = (struct action){&world_verbs[i]->schema, world_verbs[i]->stage,
                                           .world = world_verbs[i]};
    for (; *senses; senses++)
        for (const struct sense_verb *const *verb = (*senses)->verbs; *verb; verb++)
            actions[count++] = (struct action){&(*verb)->schema, STAGE_ACT, .sense = *verb};
    for (size_t i = 0; i < COUNT_OF(command_verbs); i++)
        actions[count++] =
            (struct action){&command_verbs[i]->schema, STAGE_ACT, .command = command_verbs[i]};
    return count;
}

static void add_profile_tables(struct schema *schema, const struct sense *const *senses)
{
    size_t count = 1;
    for (; *senses; senses++)
        schema->tables[count++] = (*senses)->table;
    for (size_t i = 0; i < COUNT_OF(later_tables); i++)
        schema->tables[count++] = later_tables[i];
}

void catalog_init(struct catalog *catalog, const struct sense *const *senses)
{
    senses = senses ? senses : built_in_senses;
    struct action actions[CATALOG_MAX];
    *catalog = (struct catalog){.verb_count = list_actions(senses, actions)};
    for (size_t i = 0; i < catalog->verb_count; i++) {
        ASSERT(actions[i].schema->rule.effect != EFFECT_UNDECLARED); /* see base/verb_rule.h */
        catalog->verbs[i] = *actions[i].schema;
        if (actions[i].world == &profile_verb)
            add_profile_tables(&catalog->verbs[i], senses);
    }
    for (const struct query_verb *const *query = query_verbs; *query; query++)
        catalog->queries[catalog->query_count++] = (*query)->schema;
}

static const struct schema *find(const struct schema *schemas, size_t count, const char *what,
                                 const char *name, struct error *error)
{
    for (size_t i = 0; i < count; i++)
        if (schemas[i].name[0] == name[0] && strcmp(schemas[i].name, name) == 0)
            return &schemas[i];
    struct nearest nearest = {.wanted = name};
    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, schemas[i].name);
    error_format(error, "unknown %s \"%.80s\"", what, name);
    if (nearest.best[0])
        error_format(error, "%s; did you mean \"%s\"?", error->message, nearest.best);
    return NULL;
}

const struct schema *catalog_verb(const struct catalog *catalog, const char *name,
                                  struct error *error)
{
    return find(catalog->verbs, catalog->verb_count, "verb", name, error);
}

const struct schema *catalog_query(const struct catalog *catalog, const char *name,
                                   struct error *error)
{
    return find(catalog->queries, catalog->query_count, "query", name, error);
}
