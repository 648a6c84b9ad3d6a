#include "sim/senses/sound_history.h"

/* The sourceless sound comes first, and then each slot's. */
typedef ARRAY(struct past_sound) past_sound_array;

static void destroy(void *untyped)
{
    past_sound_array *history = untyped;
    array_for(sound, history)
        array_free(&sound->hearers);
    array_free(history);
    memory_free(history);
}

static size_t index_of(const struct world *world, const struct entity *source)
{
    return source ? (size_t)world_slot(world, source) + 1 : 0;
}

void sound_history_add(struct sense_cache *state, const struct world *world,
                       const struct entity *source, struct vec3 at, double loudness_db)
{
    if (!state->data)
        *state = (struct sense_cache){memory_alloc(1, sizeof(past_sound_array)), destroy};
    past_sound_array *history = state->data;
    array_extend(history, index_of(world, source) + 1);
    struct past_sound *sound = &history->items[index_of(world, source)];
    sound->source_serial = source ? source->serial : 0;
    sound->exists = true;
    sound->time_us = world->time_us;
    sound->at = at;
    sound->loudness_db = loudness_db;
    sound->hearers.count = 0;
}

struct past_sound *sound_history_find(const struct sense_cache *state, const struct world *world,
                                      const struct entity *source)
{
    const past_sound_array *history = state->data;
    if (!history || index_of(world, source) >= history->count)
        return NULL;
    struct past_sound *sound = &history->items[index_of(world, source)];
    return sound->exists && sound->source_serial == (source ? source->serial : 0) ? sound : NULL;
}
