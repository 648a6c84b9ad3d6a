#include "verb_rules.h"

#include "frame_builder.h"
#include "hash_map.h"

#include <string.h>

#define NAMES(list, ...)                                                                           \
    .list = (char *[]){__VA_ARGS__}, .n_##list = sizeof((char *[]){__VA_ARGS__}) / sizeof(char *)
#define KEYS(...) NAMES(keys, __VA_ARGS__)
#define IDS(...) NAMES(id_fields, __VA_ARGS__)

/* This table is frozen with that release. Later verbs belong only in the engine. */
static const HostLink__VerbRule release_1_0_rules[] = {
    {.verb = "world", .effect = EFFECT(DEFINES)},
    {.verb = "material", .effect = EFFECT(DEFINES), KEYS("name")},
    {.verb = "level_material", .effect = EFFECT(DEFINES), KEYS("object", "source")},
    {.verb = "pain_type", .effect = EFFECT(DEFINES), KEYS("name")},
    {.verb = "profile", .effect = EFFECT(DEFINES), KEYS("name")},
    {.verb = "entity", .effect = EFFECT(DEFINES), KEYS("id"), IDS("represents")},
    {.verb = "occluder", .effect = EFFECT(DEFINES), KEYS("id"), IDS("owner")},
    {.verb = "opening", .effect = EFFECT(DEFINES), KEYS("id"), IDS("door")},
    {.verb = "subscribe", .effect = EFFECT(DEFINES), KEYS("id"), IDS("observers")},
    {.verb = "remove", .effect = EFFECT(REMOVES), KEYS("id"), .ends = "entity"},
    {.verb = "remove_occluder", .effect = EFFECT(REMOVES), KEYS("id"), .ends = "occluder"},
    {.verb = "remove_opening", .effect = EFFECT(REMOVES), KEYS("id"), .ends = "opening"},
    {.verb = "unsubscribe", .effect = EFFECT(REMOVES), KEYS("id"), .ends = "subscribe"},
    {.verb = "poses", .effect = EFFECT(SETS)},
    {.verb = "teams", .effect = EFFECT(SETS), KEYS("team", "other", "mutual")},
    {.verb = "relation",
     .effect = EFFECT(SETS),
     KEYS("observer", "target"),
     IDS("observer", "target")},
    {.verb = "contact", .effect = EFFECT(SETS), KEYS("entity", "other"), IDS("entity", "other")},
    {.verb = "pain", .effect = EFFECT(SETS), KEYS("id", "name"), IDS("id")},
    {.verb = "damage", .effect = EFFECT(SETS), KEYS("victim", "source"), IDS("victim", "source")},
    {.verb = "report",
     .effect = EFFECT(SETS),
     KEYS("observer", "target", "sense", "phase"),
     IDS("observer", "target")},
    {.verb = "confidence",
     .effect = EFFECT(SETS),
     KEYS("observer", "target"),
     IDS("observer", "target")},
    {.verb = "evidence",
     .effect = EFFECT(SETS),
     KEYS("observer", "target", "tag"),
     IDS("observer", "target")},
    {.verb = "forget",
     .effect = EFFECT(SETS),
     KEYS("observer", "target"),
     IDS("observer", "target")},
    {.verb = "trail", .effect = EFFECT(ADDS), .duration = "duration_s", IDS("owner")},
    {.verb = "sound", .effect = EFFECT(MOMENTARY), IDS("source")},
    {.verb = "pulse", .effect = EFFECT(MOMENTARY), IDS("source")},
    {.verb = "client", .effect = EFFECT(GRANTS), IDS("entity", "observers")},
    {.verb = "revoke", .effect = EFFECT(GRANTS)},
};

bool percept_rules_learn(struct verb_rules *rules, const HostLink__Welcome *welcome)
{
    percept_rules_free(rules);
    uint8_t *bytes = link_arena_take(&rules->arena, host_link__welcome__get_packed_size(welcome));
    const HostLink__Welcome *copy =
        bytes ? link_unpack(&host_link__welcome__descriptor, &rules->arena, bytes,
                            host_link__welcome__pack(welcome, bytes))
              : NULL;
    if (copy) {
        rules->learnt = copy->rules;
        rules->count = copy->n_rules;
    }
    return copy != NULL;
}

const HostLink__VerbRule *percept_rules_find(const struct verb_rules *rules, const char *verb)
{
    static const HostLink__VerbRule unknown = HOST_LINK__VERB_RULE__INIT;
    size_t count =
        rules->count > 0 ? rules->count : sizeof release_1_0_rules / sizeof release_1_0_rules[0];
    for (size_t i = 0; i < count; i++) {
        const HostLink__VerbRule *rule =
            rules->count > 0 ? rules->learnt[i] : &release_1_0_rules[i];
        if (rule->verb[0] == verb[0] && strcmp(rule->verb, verb) == 0)
            return rule;
    }
    return &unknown;
}

void percept_rules_free(struct verb_rules *rules)
{
    link_arena_free(&rules->arena);
    *rules = (struct verb_rules){0};
}

/* An id hashes the same whether it was given as an id or as a whole number. */
static uint64_t hash_value(uint64_t hash, const HostLink__Field *field)
{
    if (!field)
        return hash_add(hash, 0);
    hash = hash_add(hash, 1);
    for (size_t i = 0; i < field->n_texts; i++)
        hash = percept_hash_text(hash, field->texts[i]);
    for (size_t i = 0; i < field->n_ids + field->n_numbers; i++)
        hash = hash_add(hash, percept_field_id(field, i));
    return hash;
}

uint64_t percept_rule_subject(const HostLink__VerbRule *rule, const HostLink__Item *item)
{
    uint64_t hash = percept_hash_text(0, rule->effect == EFFECT(REMOVES) ? rule->ends : item->verb);
    for (size_t i = 0; i < rule->n_keys; i++)
        hash = hash_value(hash, percept_item_field(item, rule->keys[i]));
    return hash;
}
