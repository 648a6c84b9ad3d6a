#include "scenario/inventory.h"

#include "base/text.h"
#include "sim/world/presets.h"

static const char *const built_in_senses[] = {"sight", "hearing", "touch", "damage", "squad"};

static void add_word(word_array *words, const char *word)
{
    array_for(known, words)
        if (strcmp(*known, word) == 0)
            return;
    array_push(words, word);
}

/* From a field such as senses.scent.radius_m, the name between the group and the last dot. */
static void add_named(struct inventory *inventory, word_array *words, const char *group,
                      const char *field)
{
    const char *last_dot = strrchr(field, '.');
    size_t length = strlen(group);
    if (strncmp(field, group, length) == 0 && last_dot && last_dot > field + length)
        add_word(words, arena_format(&inventory->arena, "%.*s", (int)(last_dot - field - length),
                                     field + length));
}

static void take_profile(struct inventory *inventory, const struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_named(inventory, &inventory->senses, "senses.", fields[i].name);
        add_named(inventory, &inventory->sensor_keys, "sensors.", fields[i].name);
    }
}

static void take_profile_name(struct inventory *inventory, const struct id_map *defined,
                              const char *name)
{
    if (!name[0] || id_map_find(defined, text_hash(0, name) | 1) != NO_INDEX)
        return;
    const struct preset *preset = presets;
    while (preset->name && strcmp(preset->name, name) != 0)
        preset++;
    take_profile(inventory, preset->fields, preset->field_count);
    inventory->has_unknown_profile |= !preset->name;
}

static void take_step(struct inventory *inventory, const struct step *step, bool is_reaction)
{
    uint64_t id = step_id(step, "id");
    double time_s = (double)step->time_us / 1e6;
    if (step_is(step, "entity") && id) {
        id_map_put(&inventory->entities, id, 0);
        if (step_text(step, "profile")[0])
            id_map_put(&inventory->observers, id, 0);
    } else if (step_is(step, "profile")) {
        take_profile(inventory, step->source.item.fields, step->source.item.field_count);
    } else if (step_is(step, "report")) {
        add_word(&inventory->senses, step_text(step, "sense"));
    } else if (step_is(step, "subscribe")) {
        array_push(&inventory->subscriptions, step);
        inventory->subscribed_s = lesser(inventory->subscribed_s, is_reaction ? INFINITY : time_s);
    } else if (step_is(step, "unsubscribe")) {
        inventory->unsubscribed_s = lesser(inventory->unsubscribed_s, time_s);
    }
}

void inventory_take(struct inventory *inventory, const struct scenario *scenario)
{
    *inventory = (struct inventory){scenario, .subscribed_s = INFINITY, .unsubscribed_s = INFINITY};
    array_append(&inventory->senses, built_in_senses, COUNT_OF(built_in_senses));
    struct id_map defined = {0};
    for (size_t i = 0; i < scenario_step_count(scenario); i++) {
        const struct step *step = scenario_step(scenario, i);
        take_step(inventory, step, i >= scenario->steps.count);
        if (step_is(step, "profile"))
            id_map_put(&defined, text_hash(0, step_text(step, "name")) | 1, 0);
    }
    for (size_t i = 0; i < scenario_step_count(scenario); i++) {
        take_profile_name(inventory, &defined, step_text(scenario_step(scenario, i), "profile"));
        take_profile_name(inventory, &defined, step_text(scenario_step(scenario, i), "extends"));
    }
    id_map_free(&defined);
}

void inventory_free(struct inventory *inventory)
{
    id_map_free(&inventory->entities);
    id_map_free(&inventory->observers);
    array_free(&inventory->senses);
    array_free(&inventory->sensor_keys);
    array_free(&inventory->subscriptions);
    arena_free(&inventory->arena);
}
