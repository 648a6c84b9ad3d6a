#include "sim/senses/hearing/one_off.h"

#include "sim/senses/hearing/arrivals.h"
#include "sim/senses/sound_history.h"

enum {
    BATCH_SOUNDS = 64 /* bounds the arrivals that wait to be told */
};

struct sound_settings {
    uint64_t source;
    double loudness_db;
    struct vec3 at;
    struct text_list tags;
};

static const struct setting rows[] = {
    SETTING(struct sound_settings, source, ID, 0, 0, 0, "The entity that makes it; 0 for nobody."),
    SETTING(struct sound_settings, loudness_db, NUMBER, 0, -100, 300, "Its loudness at 1 m.",
            .flags = SETTING_REQUIRED),
    OPTIONAL_AT(struct sound_settings, "Where it starts; at the source's eye unless given."),
    SETTING(struct sound_settings, tags, TEXTS, 0, 0, TAGS_MAX, "Labels that go with it."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct sound_settings, rows);

/* The next few sounds of the frame in hand, traced and waiting for their items to be applied. */
struct sound_batch {
    struct one_off_sound sounds[BATCH_SOUNDS];
    size_t count, told;
};

static void destroy_batch(void *untyped)
{
    struct sound_batch *batch = untyped;
    for (size_t i = 0; i < BATCH_SOUNDS; i++) {
        array_free(&batch->sounds[i].arrivals);
        array_free(&batch->sounds[i].corners);
    }
    memory_free(batch);
}

/* Leaves what has been found for the sound as it is. */
static bool read_sound(const struct world *world, const struct item *item,
                       struct one_off_sound *sound, struct error *error)
{
    struct sound_settings settings;
    struct entity *source = NULL;
    if (!world_read(world, &sound_verb.schema, item, &settings, error) ||
        (settings.source != 0 && !world_find(world, "source", settings.source, &source, error)))
        return false;
    if (!source && !is_set(settings.at.x))
        return error_set(error, "it needs a source, or at");
    sound->item = item;
    sound->source = source;
    sound->at = source && !is_set(settings.at.x) ? entity_eye(source) : settings.at;
    sound->loudness_db = settings.loudness_db;
    sound->tags = settings.tags;
    return true;
}

static bool is_silenced(const struct one_off_sound *sound)
{
    return sound->source && !entity_emits(sound->source, hearing_table.prefix);
}

/* Takes the sounds that will be applied from this item on. The batch's first has been read. */
static void fill_batch(struct sound_batch *batch, const struct senses *senses,
                       const struct item *first)
{
    const struct item *end = senses->frame->items + senses->frame->item_count;
    struct error unused; /* a bad item is refused when its turn comes */
    batch->count = 1;
    batch->told = 0;
    for (const struct item *item = first + 1; item < end && batch->count < BATCH_SOUNDS; item++) {
        struct one_off_sound *sound = &batch->sounds[batch->count];
        batch->count += strcmp(item->verb, sound_verb.schema.name) == 0 &&
                        item->field_count <= ITEM_FIELDS_MAX &&
                        read_sound(senses->world, item, sound, &unused) && !is_silenced(sound);
    }
}

/* With no arrival, this logs the sound as it is made. */
static void log_sound(struct senses *senses, const struct one_off_sound *sound,
                      const struct arrival *arrival)
{
    struct sound_view *logged = sound_log_add(&senses->sounds);
    if (!logged)
        return;
    *logged = (struct sound_view){.time_us = senses->world->time_us,
                                  .source = sound->source ? sound->source->id : 0,
                                  .level_db = sound->loudness_db,
                                  .point_count = 1,
                                  .points = {sound->at}};
    if (!arrival)
        return;
    const struct entity *observer = world_entity(senses->world, arrival->observer);
    logged->listener = observer->id;
    logged->level_db = arrival->level_db;
    for (uint32_t i = 0; i < arrival->corner_count; i++)
        logged->points[logged->point_count++] = sound->corners.items[arrival->first_corner + i];
    logged->points[logged->point_count++] = entity_eye(observer);
}

/* Gives its strength, which pain may have brought to 0. */
static double tell_observer(struct senses *senses, const struct one_off_sound *sound,
                            const struct arrival *arrival, struct text_list tags)
{
    const struct entity *observer = world_entity(senses->world, arrival->observer);
    struct channel *channel = arrival->channel;
    struct sense_context context = senses_context(senses, senses->main_thread, observer, channel);
    struct sense_sample sample = sample_at(arrival->position);
    sample.level_db = arrival->level_db;
    sample_found(&sample, &context, arrival->strength);
    if (sample.strength == 0)
        return 0;
    const struct hearing_settings *hearing = context.settings;
    struct stimulus *stimulus = senses_instant(
        senses, observer, channel, arrival->is_anonymous ? NULL : sound->source, &sample, tags);
    stimulus->least = sample.level_db >= hearing->alarm_db ? hearing->alarm_confidence : 0;
    log_sound(senses, sound, arrival);
    return sample.strength;
}

static void tell(struct senses *senses, const struct one_off_sound *sound)
{
    const struct world *world = senses->world;
    const struct entity *target = sound->source ? world_entity(world, sound->source->target) : NULL;
    struct sense_cache *history = senses_world_state(senses, &hearing_table);
    sound_history_add(history, world, target, sound->at, sound->loudness_db);
    struct past_sound *past = sound_history_find(history, world, target);
    struct field tags = {"", FIELD_TEXTS, sound->tags.count, .texts = sound->tags.items};
    tags = field_copy(&tags, &senses->main_thread->outbox->arena); /* events outlive the frame */
    log_sound(senses, sound, NULL);
    array_for(arrival, &sound->arrivals) {
        double strength =
            tell_observer(senses, sound, arrival, (struct text_list){tags.texts, tags.count});
        if (strength > 0)
            array_push(&past->hearers,
                       (struct hearer){world_entity(world, arrival->observer)->serial, strength});
    }
}

static struct sound_batch *batch_of(struct senses *senses)
{
    struct sense_cache *cache = &senses->work_ahead;
    if (!cache->data)
        *cache = (struct sense_cache){memory_alloc(1, sizeof(struct sound_batch)), destroy_batch};
    return cache->data;
}

static bool apply_sound(struct senses *senses, const struct item *item, struct error *error)
{
    struct sound_batch *batch = batch_of(senses);
    if (batch->told == batch->count) {
        if (!read_sound(senses->world, item, &batch->sounds[0], error))
            return false;
        if (is_silenced(&batch->sounds[0]))
            return true;
        fill_batch(batch, senses, item);
        arrivals_find(senses, batch->sounds, batch->count);
    }
    /* An item that the batch passed over is bad or silent. */
    if (batch->sounds[batch->told].item != item)
        return read_sound(senses->world, item, &(struct one_off_sound){0}, error);
    tell(senses, &batch->sounds[batch->told++]);
    return true;
}

const struct sense_verb sound_verb = {{"sound", "A one-off sound.", {&table}, VERB_MOMENTARY},
                                      apply_sound};
