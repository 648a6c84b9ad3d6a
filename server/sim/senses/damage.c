/* Damage: an instant at any range and from anyone, placed where it came from. */
#include "sim/senses/runner.h"

struct damage_settings {
    struct sense_settings common;
};

static const struct setting rows[] = {
    SENSE_ENABLED(struct damage_settings),
    SENSE_GRACE(struct damage_settings, 4),
};

static const struct settings_table table = SETTINGS_TABLE("damage", struct damage_settings, rows);

struct damage_item {
    uint64_t victim, source;
    double amount;
    struct vec3 at;
};

static const struct setting hit_rows[] = {
    REQUIRED_ID(struct damage_item, victim, "The entity that is hurt."),
    SETTING(struct damage_item, source, ID, 0, 0, 0, "The entity that did it; 0 for nobody."),
    SETTING(struct damage_item, amount, NUMBER, 0, 0, 1e15,
            "How much, against the victim's max_health.", .flags = SETTING_REQUIRED),
    OPTIONAL_AT(struct damage_item, "Where it came from; the source's feet unless given."),
};

static const struct settings_table hit_table = SETTINGS_TABLE("", struct damage_item, hit_rows);

static const struct sense_verb damage_verb;

static bool apply_damage(struct senses *senses, const struct item *item, struct error *error)
{
    struct damage_item hit;
    struct entity *victim, *source = NULL;
    if (!world_read(senses->world, &damage_verb.schema, item, &hit, error) ||
        !world_find(senses->world, "victim", hit.victim, &victim, error) ||
        (hit.source != 0 && !world_find(senses->world, "source", hit.source, &source, error)))
        return false;
    struct channel *channel = senses_channel(senses, victim, table.prefix);
    if (!channel ||
        (source && (source->target == victim->target || !entity_emits(source, table.prefix))))
        return true;
    struct sense_context context = senses_context(senses, senses->main_thread, victim, channel);
    struct sense_sample sample = sample_at(is_set(hit.at.x) ? hit.at
                                           : source         ? source->at
                                                            : victim->at);
    double harm = lesser(2 * hit.amount / victim->max_health, 1e6);
    sample_found(&sample, &context, lesser(1, 0.5 + harm));
    if (sample.strength == 0)
        return true;
    struct stimulus *stimulus =
        senses_instant(senses, victim, channel, source, &sample, (struct text_list){0});
    stimulus->gain = sample.strength;
    stimulus->cap = 1;
    stimulus->hurts = true;
    stimulus->harm = harm;
    return true;
}

static const struct sense_verb damage_verb = {{"damage",
                                               "Tells the victim where a hit came from.",
                                               {&hit_table},
                                               VERB_SETS("victim", "source")},
                                              apply_damage};

const struct sense damage_sense = {.table = &table, .verbs = {&damage_verb}};
