/* Decides which samples are due, and takes each: gather, judge, compare with what was sensed. */
#include "sim/senses/runner.h"

#include "base/prefetch.h"

int64_t staggered_us(uint64_t id, int64_t interval_us, int64_t from_us)
{
    if (interval_us == 0)
        return from_us;
    int64_t phase = (int64_t)(id_mix(id) % (uint64_t)interval_us);
    return from_us + (phase + interval_us - from_us % interval_us) % interval_us;
}

/* Member by member: copying a struct that was just written piecemeal stalls the CPU. */
static inline void context_init(struct sense_context *context, const struct senses *senses,
                                struct sense_thread *thread, const struct entity *observer,
                                struct channel *channel)
{
    context->pain =
        observer->pains.count > 0 ? pain_factor(senses->world, observer, channel->name) : 1;
    context->eye = entity_eye(observer);
    context->world = senses->world;
    context->observer = observer;
    context->name = channel->name;
    context->settings = channel->settings;
    context->observer_cache = senses->without_caches ? NULL : &channel->cache;
    context->thread_cache = &thread->caches[channel->sense_index];
    context->world_state = &senses->world_states[channel->sense_index];
    context->observer_state = &channel->state;
    context->spare = &thread->spare;
    context->rays = &thread->rays;
    context->batch_result = NULL;
    context->candidates = NULL;
    context->candidate_count = context->renewed_count = 0;
    context->budgeted = channel->deferred_pairs.items;
    context->budgeted_count = channel->deferred_pairs.count;
}

struct sense_context senses_context(const struct senses *senses, struct sense_thread *thread,
                                    const struct entity *observer, struct channel *channel)
{
    struct sense_context context;
    context_init(&context, senses, thread, observer, channel);
    return context;
}

static inline bool wants_batch(const struct senses *senses, const struct channel *channel)
{
    if (!channel->runs || !channel->sense->gather_batch)
        return false;
    if (senses->is_budgeted)
        return channel->deferred_pairs.count > 0;
    return channel->due_us <= senses->world->time_us && channel->deferred_pairs.count == 0;
}

void senses_gather_batch(struct senses *senses, struct sense_thread *thread,
                         const uint32_t *observers, size_t count)
{
    const struct world *world = senses->world;
    for (size_t i = 0; i < count; i++) {
        array_for(channel, &senses->perceivers.items[observers[i]].channels) {
            if (!wants_batch(senses, channel))
                continue;
            __builtin_prefetch(channel->cache.data);
            prefetch_lines(channel->detections.items, 2 * CACHE_LINE_BYTES);
            channel->batch_index = (uint32_t)thread->contexts[channel->sense_index].count;
            context_init(array_add(&thread->contexts[channel->sense_index]), senses, thread,
                         world_entity(world, observers[i]), channel);
        }
    }
    for (size_t index = 0; senses->list[index]; index++) {
        if (thread->contexts[index].count > 0)
            senses->list[index]->gather_batch(thread->contexts[index].items,
                                              thread->contexts[index].count);
        thread->contexts[index].count = 0;
    }
}

/* Only the first sense may go ahead of the observer's turn, since no other samples before it. */
void senses_renew(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    const struct perceiver *perceiver = &senses->perceivers.items[observer];
    const struct channel *channel = perceiver->channels.items;
    if (perceiver->channels.count == 0 || channel->batch_index == NO_INDEX ||
        channel->detections.count == 0)
        return;
    struct sense_context *context =
        &thread->contexts[channel->sense_index].items[channel->batch_index];
    if (context->batch_result)
        detections_renew_candidates(perceiver, observer, thread, context, channel);
}

static void queue_if_moved(const struct sense_context *context, struct channel *channel,
                           const struct entity *emitter)
{
    const struct world *world = context->world;
    uint32_t target = emitter->target;
    if (!channel->sense->has_moved_far(channel->settings, emitter,
                                       world->time_us - channel->sampled_us) ||
        channel_deferred_pair(channel, target) ||
        !observer_notices(world, context->observer, target))
        return;
    size_t index = channel->deferred_pairs.count;
    while (index > 0 && channel->deferred_pairs.items[index - 1].target > target)
        index--;
    *array_insert(&channel->deferred_pairs, index) =
        (struct deferred_pair){target, .granted = true, .since_us = world->time_us};
}

void senses_queue_moved(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    const struct world *world = senses->world;
    if (world->motion.fast.count == 0)
        return;
    array_for(channel, &senses->perceivers.items[observer].channels) {
        if (!channel->runs || !channel->sense->gather_moved || channel->due_us <= world->time_us)
            continue;
        struct sense_context context;
        context_init(&context, senses, thread, world_entity(world, observer), channel);
        thread->emitters.count = 0;
        channel->sense->gather_moved(&context, &thread->emitters);
        array_for(slot, &thread->emitters)
            queue_if_moved(&context, channel, world_entity(world, *slot));
        array_for(detection, &channel->detections)
            queue_if_moved(&context, channel, world_entity(world, detection->target));
    }
}

static void channel_sample(struct senses *senses, struct sense_thread *thread,
                           const struct entity *observer, struct channel *channel, bool on_beat)
{
    uint32_t batch_index = channel->batch_index;
    channel->batch_index = NO_INDEX;
    struct sense_context own, *context = &own;
    if (batch_index != NO_INDEX)
        context = &thread->contexts[channel->sense_index].items[batch_index];
    else if (channel->sense->is_idle && channel->detections.count == 0 &&
             channel->deferred_pairs.count == 0 && channel->sense->is_idle(senses->world, observer))
        return;
    else
        context_init(context, senses, thread, observer, channel);
    thread->emitters.count = 0;
    if (!context->batch_result)
        channel_gather(thread, context, channel);
    else if (context->renewed_count < context->candidate_count ||
             context->renewed_count < channel->detections.count)
        channel_gather_unrenewed(thread, context, channel);
    if (thread->emitters.count > 0) {
        channel_find(thread, context, channel, on_beat);
        detections_compare(senses, thread, context, channel);
    }
    array_keep(&channel->deferred_pairs, deferred, !deferred->granted);
}

size_t senses_sample(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    if (senses->world->motion.fast.count > 0 && senses->world->settings.ray_budget == 0)
        senses_queue_moved(senses, thread, observer);
    const struct entity *entity = world_entity(senses->world, observer);
    int64_t now_us = senses->world->time_us;
    size_t detections = 0;
    array_for(channel, &senses->perceivers.items[observer].channels) {
        bool on_beat = channel->due_us <= now_us;
        if (channel->runs && on_beat) {
            if (channel->settings->interval_us > 0)
                channel->due_us =
                    staggered_us(entity->id, channel->settings->interval_us, now_us + 1);
            channel->sampled_us = now_us;
        }
        if (channel->runs && (on_beat || channel->deferred_pairs.count > 0))
            channel_sample(senses, thread, entity, channel, on_beat);
        detections += channel->detections.count;
    }
    return detections;
}
