/* A habit lasts while the observer is out of earshot, so a guard on patrol is not startled by the
 * same generator on every round. */
#include "sim/senses/hearing/habits.h"

#include "sim/senses/hearing/listening.h"

/* A sound that gets this much louder is news again. It is twice the pressure. */
#define LOUDER_DB 6
/* So that exactly that much more at the source counts, however the levels were rounded. */
#define ROUNDING_DB 1e-9

static void destroy(void *untyped)
{
    habit_array *habits = untyped;
    array_free(habits);
    memory_free(habits);
}

const habit_array *habits_of(const struct sense_cache *state)
{
    return state->data;
}

/* Where the source's habit is, or would go. */
static size_t place_of(const habit_array *habits, uint32_t source)
{
    size_t low = 0;
    for (size_t high = habits->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (habits->items[middle].source < source)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct habit *find(const struct sense_cache *state, uint32_t source)
{
    const habit_array *habits = state->data;
    size_t place = habits ? place_of(habits, source) : 0;
    return habits && place < habits->count && habits->items[place].source == source
               ? &habits->items[place]
               : NULL;
}

void habits_put(struct sense_cache *state, struct habit habit)
{
    if (!state->data)
        *state = (struct sense_cache){memory_alloc(1, sizeof(habit_array)), destroy};
    habit_array *habits = state->data;
    size_t place = place_of(habits, habit.source);
    if (!find(state, habit.source))
        (void)array_insert(habits, place);
    habits->items[place] = habit;
}

static int64_t habituation_us(const struct sense_context *context)
{
    const struct hearing_settings *hearing = context->settings;
    return hearing->habituation_us;
}

bool habit_can_form(const struct sense_context *context, const struct entity *source)
{
    return habituation_us(context) > 0 && entity_lives(source) && makes_steady_sound(source) &&
           observer_notices(context->world, context->observer, source->target) &&
           relation_of(context->world, context->observer, source->target) != RELATION_ENEMY;
}

static bool holds(const struct habit *habit, const struct sense_context *context)
{
    const struct world *world = context->world;
    return habit->source < world->entities.count &&
           world_entity(world, habit->source)->serial == habit->serial &&
           habit_can_form(context, world_entity(world, habit->source));
}

void habits_drop_ended(struct sense_cache *state, const struct sense_context *context)
{
    habit_array *habits = state->data;
    if (habits)
        array_keep(habits, habit, holds(habit, context));
}

static bool is_formed(const struct habit *habit, const struct sense_context *context)
{
    return context->world->time_us - habit->since_us >= habituation_us(context);
}

static bool is_much_louder(const struct habit *habit, double level_db)
{
    return level_db >= habit->level_db + LOUDER_DB - ROUNDING_DB;
}

void habits_hear(struct sense_cache *state, const struct sense_context *context,
                 const struct entity *source, double level_db)
{
    uint32_t slot = world_slot(context->world, source);
    struct habit *habit = find(state, slot);
    if (!habit || is_much_louder(habit, level_db))
        habits_put(state, (struct habit){slot, source->serial, context->world->time_us, level_db});
    else if (!is_formed(habit, context))
        habit->level_db = greater(habit->level_db, level_db);
}

const struct habit *habits_ignore(const struct sense_cache *state,
                                  const struct sense_context *context, const struct entity *source,
                                  double level_db)
{
    const struct habit *habit = find(state, world_slot(context->world, source));
    return habit && holds(habit, context) && is_formed(habit, context) &&
                   !is_much_louder(habit, level_db)
               ? habit
               : NULL;
}
