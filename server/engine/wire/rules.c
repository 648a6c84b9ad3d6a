#include "engine/wire/rules.h"

#include "engine/clients/verbs.h"
#include "sim/catalog.h"

#include <string.h>

_Static_assert((int)EFFECT_GRANTS == HOST_LINK__EFFECT__EFFECT_GRANTS, "the wire has these values");

static bool names_another_thing(const struct schema *schema, const struct setting *row)
{
    enum verb_effect effect = schema->rule.effect;
    bool is_own =
        (effect == EFFECT_DEFINES || effect == EFFECT_REMOVES) && !strcmp(row->name, "id");
    return (row->type == SETTING_ID || row->type == SETTING_IDS) && !is_own;
}

static void list_id_fields(const struct schema *schema, struct arena *arena,
                           HostLink__VerbRule *rule)
{
    const struct settings_table *table = schema->tables[0];
    if (!table)
        return;
    rule->id_fields = arena_alloc(arena, table->count, sizeof *rule->id_fields);
    for (size_t i = 0; i < table->count; i++)
        if (names_another_thing(schema, &table->rows[i]))
            rule->id_fields[rule->n_id_fields++] = (char *)table->rows[i].name;
}

static HostLink__VerbRule *rule_to_wire(const struct schema *schema, struct arena *arena)
{
    HostLink__VerbRule *rule = arena_alloc(arena, 1, sizeof *rule);
    host_link__verb_rule__init(rule);
    rule->verb = (char *)schema->name;
    rule->effect = (HostLink__Effect)schema->rule.effect;
    rule->keys = arena_copy(arena, schema->rule.keys, VERB_KEYS_MAX, sizeof *rule->keys);
    while (schema->rule.keys[rule->n_keys])
        rule->n_keys++;
    if (schema->rule.ends)
        rule->ends = (char *)schema->rule.ends;
    if (schema->rule.duration)
        rule->duration = (char *)schema->rule.duration;
    list_id_fields(schema, arena, rule);
    return rule;
}

void rules_to_wire(HostLink__Welcome *welcome, struct arena *arena)
{
    static const struct schema *const client_verbs[] = {&client_schema, &revoke_schema};
    struct catalog *catalog = arena_alloc(arena, 1, sizeof *catalog);
    catalog_init(catalog, NULL);
    welcome->rules = arena_alloc(arena, catalog->verb_count + COUNT_OF(client_verbs),
                                 sizeof(HostLink__VerbRule *));
    for (size_t i = 0; i < catalog->verb_count; i++)
        welcome->rules[welcome->n_rules++] = rule_to_wire(&catalog->verbs[i], arena);
    for (size_t i = 0; i < COUNT_OF(client_verbs); i++)
        welcome->rules[welcome->n_rules++] = rule_to_wire(client_verbs[i], arena);
}
