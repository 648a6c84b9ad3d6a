/* Keeps each observer's channels up to date with its profile and its relations. */
#include "sim/senses/runner.h"

static void cache_free(struct sense_cache *cache)
{
    if (cache->data)
        cache->destroy(cache->data);
    *cache = (struct sense_cache){0};
}

static void channel_free(struct channel *channel)
{
    array_free(&channel->detections);
    array_free(&channel->deferred_pairs);
    cache_free(&channel->cache);
    cache_free(&channel->state);
}

static void end_all(const struct senses *senses, struct sense_thread *thread, uint32_t observer,
                    struct channel *channel, enum reason reason)
{
    array_for(detection, &channel->detections) {
        bool removed = world_entity(senses->world, detection->target)->removed;
        detection_end(senses, thread, observer, channel, detection,
                      removed ? REASON_REMOVED : reason);
    }
    channel->detections.count = channel->deferred_pairs.count = 0;
}

static struct channel *channel_named(const struct perceiver *perceiver, const char *name)
{
    array_for(channel, &perceiver->channels)
        if (strcmp(channel->name, name) == 0)
            return channel;
    return NULL;
}

static void list_channels(const struct senses *senses, const struct entity *observer,
                          struct perceiver *perceiver)
{
    const struct world *world = senses->world;
    const struct resolved_profile *profile = world_profile(world, observer);
    perceiver->awake = world_is_awake(world, observer);
    for (uint32_t index = 0; senses->list[index]; index++) {
        for (size_t i = 0; i < profile->section_count; i++) {
            const struct section *section = &profile->sections[i];
            const struct sense_settings *settings = section->values;
            if (section->table != senses->list[index]->table)
                continue;
            array_push(
                &perceiver->channels,
                (struct channel){
                    .runs = perceiver->awake && settings->enabled && senses->list[index]->gather,
                    .batch_index = NO_INDEX,
                    .due_us = staggered_us(observer->id, settings->interval_us, world->time_us),
                    .sense = senses->list[index],
                    .settings = settings,
                    .name = section->name,
                    .sampled_us = -1,
                    .sense_index = index});
        }
    }
}

/* Builds the observer's channels from its profile. A sense that goes on running keeps its
 * detections, and any other ends them. */
static void rebuild(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    const struct entity *entity = world_entity(senses->world, observer);
    struct perceiver *perceiver = &senses->perceivers.items[observer], fresh = {0};
    if (entity_observes(entity))
        list_channels(senses, entity, &fresh);
    array_for(old, &perceiver->channels) {
        const struct channel *successor = channel_named(&fresh, old->name);
        if (!successor || !successor->runs)
            end_all(senses, thread, observer, old,
                    entity->removed ? REASON_REMOVED : REASON_DISABLED);
    }
    array_for(old, &perceiver->channels) {
        struct channel *successor = channel_named(&fresh, old->name);
        if (!successor || !successor->runs || !old->runs) {
            channel_free(old);
            continue;
        }
        old->settings = successor->settings;
        old->name = successor->name;
        old->due_us = old->due_us < successor->due_us ? old->due_us : successor->due_us;
        *successor = *old;
    }
    array_free(&perceiver->channels);
    *perceiver = fresh;
}

/* Why the observer may sense this target no more, or REASON_NONE. */
static enum reason bar_to(const struct world *world, const struct entity *observer, uint32_t target)
{
    const struct entity *entity = world_entity(world, target);
    if (entity->removed)
        return REASON_REMOVED;
    bool barred =
        (observer->changed || entity->changed) && !observer_notices(world, observer, target);
    return barred ? REASON_AFFILIATION : REASON_NONE;
}

static bool survives(const struct senses *senses, struct sense_thread *thread, uint32_t observer,
                     const struct channel *channel, const struct detection *detection)
{
    enum reason reason =
        bar_to(senses->world, world_entity(senses->world, observer), detection->target);
    if (reason == REASON_AFFILIATION &&
        detection_outlasts_affiliation(senses->world, world_entity(senses->world, observer),
                                       detection))
        return true;
    if (reason != REASON_NONE)
        detection_end(senses, thread, observer, channel, detection, reason);
    return reason == REASON_NONE;
}

void senses_reconcile(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    const struct entity *entity = world_entity(senses->world, observer);
    if (entity->changed)
        rebuild(senses, thread, observer);
    array_for(channel, &senses->perceivers.items[observer].channels) {
        array_keep(&channel->detections, detection,
                   survives(senses, thread, observer, channel, detection));
        array_keep(&channel->deferred_pairs, deferred,
                   bar_to(senses->world, entity, deferred->target) == REASON_NONE);
    }
}

void senses_forget(struct senses *senses, uint32_t observer, uint32_t target)
{
    array_for(channel, &senses->perceivers.items[observer].channels) {
        const struct detection *detection = channel_detection(channel, target);
        if (!detection)
            continue;
        size_t at = (size_t)(detection - channel->detections.items);
        detection_end(senses, senses->main_thread, observer, channel, detection, REASON_DISABLED);
        array_remove(&channel->detections, at);
    }
}

struct channel *senses_channel(const struct senses *senses, const struct entity *observer,
                               const char *name)
{
    const struct perceiver *perceiver =
        &senses->perceivers.items[world_slot(senses->world, observer)];
    struct channel *channel = perceiver->awake ? channel_named(perceiver, name) : NULL;
    return channel && channel->settings->enabled ? channel : NULL;
}

static size_t sense_index_of(const struct senses *senses, const struct settings_table *table)
{
    size_t index = 0;
    while (senses->list[index]->table != table)
        index++;
    return index;
}

struct sense_cache *senses_world_state(struct senses *senses, const struct settings_table *table)
{
    return &senses->world_states[sense_index_of(senses, table)];
}

struct sense_cache *senses_thread_cache(const struct senses *senses, struct sense_thread *thread,
                                        const struct settings_table *table)
{
    return &thread->caches[sense_index_of(senses, table)];
}

const slot_array *senses_observers_near(struct senses *senses, struct vec3 center, double radius_m)
{
    slot_array *slots = &senses->main_thread->emitters;
    slots->count = 0;
    broad_phase_near(&senses->world->broad_phase, EVERY_GROUP, center, radius_m, slots);
    array_keep(slots, slot, senses->perceivers.items[*slot].awake);
    slots_sort(slots);
    return slots;
}

void senses_free(struct senses *senses)
{
    array_for(perceiver, &senses->perceivers) {
        array_for(channel, &perceiver->channels)
            channel_free(channel);
        array_free(&perceiver->channels);
    }
    array_free(&senses->perceivers);
    array_free(&senses->stimuli);
    for (size_t i = 0; i < COUNT_OF(senses->world_states); i++)
        cache_free(&senses->world_states[i]);
    array_free(&senses->sounds.recent);
    cache_free(&senses->work_ahead);
    memory_free(senses->threads);
}

void sense_thread_free(struct sense_thread *thread)
{
    array_free(&thread->observations);
    array_free(&thread->renewals);
    array_free(&thread->emitters);
    array_free(&thread->spare);
    array_free(&thread->findings);
    array_free(&thread->detections);
    array_free(&thread->deferred_pairs);
    array_free(&thread->marks);
    for (size_t i = 0; i < COUNT_OF(thread->caches); i++) {
        cache_free(&thread->caches[i]);
        array_free(&thread->contexts[i]);
    }
}
