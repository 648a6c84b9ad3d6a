#include "sim/explain_causes.h"

#include "sim/beliefs/squads.h"
#include "sim/senses/sense.h"

#include <inttypes.h>

static double age_s(const struct world *world, int64_t time_us)
{
    return (double)(world->time_us - time_us) / 1e6;
}

static const char *name_of(const struct world *world, uint64_t id, struct arena *arena)
{
    uint32_t slot = id_map_find(&world->entity_slots, id);
    const char *name = slot != NO_INDEX ? world_entity(world, slot)->name : "";
    return name[0] ? arena_format(arena, "%s (%" PRIu64 ")", name, id)
                   : arena_format(arena, "entity %" PRIu64, id);
}

static const char *describe(const struct world *world, const struct past_instant *instant,
                            uint64_t emitter, struct arena *arena)
{
    static const struct {
        const char *cause, *words;
    } kinds[] = {{SQUAD_SENSE, "a report"},
                 {"damage", "a hit"},
                 {"hearing", "a sound"},
                 {CAUSE_COMMAND, "a command from the game"}};
    const char *what = arena_format(arena, "a pulse of %s", instant->cause);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(instant->cause, kinds[i].cause) == 0)
            what = kinds[i].words;
    if (instant->is_clue)
        what = arena_format(arena, "%s about a clue", what);
    return emitter != 0 ? arena_format(arena, "%s from %s", what, name_of(world, emitter, arena))
                        : what;
}

const struct past_instant *explained_instant(const struct mind *mind, uint32_t index,
                                             const char *cause)
{
    return index != NO_INDEX ? causes_find(mind, index, cause) : NULL;
}

void explain_past_instant(const struct world *world, const struct past_instant *instant,
                          struct fact *why)
{
    facts_bool(why, "sensed", true);
    facts_bool(why, "instant", true);
    facts_number(why, "strength", instant->strength);
    facts_id(why, "emitter", instant->emitter);
    facts_number(why, "sample_age_s", age_s(world, instant->time_us));
    facts_position(why, "position", world, instant->position);
    facts_text(why, "text", "%s, %.2f s ago, of strength %.2f",
               describe(world, instant, instant->emitter, why->arena),
               age_s(world, instant->time_us), instant->strength);
}

static void explain_rise(const struct world *world, const struct belief *belief,
                         struct latest_rise rise, struct fact *raised)
{
    double age = age_s(world, rise.time_us);
    facts_text(raised, "cause", "%s", rise.cause);
    facts_number(raised, "age_s", age);
    if (rise.instant) {
        facts_id(raised, "emitter", rise.instant->raised_emitter);
        facts_number(raised, "confidence", rise.instant->raised_to);
        facts_text(raised, "text", "raised to %.2f by %s, %.2f s ago", rise.instant->raised_to,
                   describe(world, rise.instant, rise.instant->raised_emitter, raised->arena), age);
    } else if (belief->rate > 0) {
        facts_text(raised, "text", "raised by %s, which goes on", rise.cause);
    } else {
        facts_text(raised, "text", "raised by %s, until %.2f s ago", rise.cause, age);
    }
}

static int newest_first(const void *untyped_a, const void *untyped_b)
{
    const struct latest_rise *a = untyped_a, *b = untyped_b;
    int order = ORDER(b->time_us, a->time_us);
    if (order == 0)
        order =
            ORDER(b->instant ? b->instant->raised_to : 0, a->instant ? a->instant->raised_to : 0);
    return order != 0 ? order : strcmp(a->cause, b->cause);
}

void explain_causes(const struct world *world, const struct mind *mind, uint32_t index,
                    struct fact *root)
{
    if (index == NO_INDEX)
        return;
    const struct belief *belief = &mind->beliefs.items[index];
    if (belief->state_cause) {
        facts_text(root, "cause", "%s", belief->state_cause);
        facts_number(root, "state_age_s", age_s(world, belief->entered_us));
    }
    ARRAY(struct latest_rise) rises = {0};
    if (belief->sense)
        array_push(&rises, causes_steady_rise(belief, world->time_us));
    array_for(instant, &mind->instants)
        if (instant->target == mind->keys.items[index].target && instant->place == belief->place &&
            instant->raised_us >= 0)
            array_push(&rises, (struct latest_rise){instant->cause, instant->raised_us, instant});
    array_sort(&rises, newest_first);
    struct fact *causes = facts_list(root, "causes");
    array_for(rise, &rises)
        explain_rise(world, belief, *rise, facts_map(causes, NULL));
    array_free(&rises);
}
