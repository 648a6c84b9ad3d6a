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
static inline void probe_start(struct probe *probe, const struct senses *senses,
                               struct sense_thread *thread, const struct entity *observer,
                               struct channel *channel)
{
    probe->pain =
        observer->pains.count > 0 ? pain_factor(senses->world, observer, channel->name) : 1;
    probe->eye = entity_eye(observer);
    probe->world = senses->world;
    probe->observer = observer;
    probe->name = channel->name;
    probe->settings = channel->settings;
    probe->observer_cache = senses->without_caches ? NULL : &channel->cache;
    probe->thread_cache = &thread->caches[channel->sense_index];
    probe->spare = &thread->spare;
    probe->rays = &thread->rays;
    probe->surveyed = NULL;
    probe->leads = NULL;
    probe->lead_count = 0;
}

struct probe senses_probe(const struct senses *senses, struct sense_thread *thread,
                          const struct entity *observer, struct channel *channel)
{
    struct probe probe;
    probe_start(&probe, senses, thread, observer, channel);
    return probe;
}

static inline bool wants_survey(const struct world *world, const struct channel *channel)
{
    return channel->runs && channel->sense->survey && channel->due_us <= world->time_us &&
           channel->waits.count == 0;
}

void senses_prefetch(const struct senses *senses, uint32_t observer)
{
    array_for(channel, &senses->perceivers.items[observer].channels)
        if (wants_survey(senses->world, channel)) {
            __builtin_prefetch(channel->cache.data);
            prefetch_array(&channel->contacts);
        }
    PREFETCH_KEEP();
}

void senses_survey(struct senses *senses, struct sense_thread *thread, const uint32_t *observers,
                   size_t count)
{
    const struct world *world = senses->world;
    if (world->settings.ray_budget > 0)
        return;
    for (size_t i = 0; i < count; i++) {
        array_for(channel, &senses->perceivers.items[observers[i]].channels) {
            if (!wants_survey(world, channel))
                continue;
            channel->probe = (uint32_t)thread->probes[channel->sense_index].count;
            probe_start(array_add(&thread->probes[channel->sense_index]), senses, thread,
                        world_entity(world, observers[i]), channel);
        }
    }
    for (size_t index = 0; senses->list[index]; index++) {
        if (thread->probes[index].count > 0)
            senses->list[index]->survey(thread->probes[index].items, thread->probes[index].count);
        thread->probes[index].count = 0;
    }
}

void senses_sample(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    const struct perceiver *perceiver = &senses->perceivers.items[observer];
    const struct entity *entity = world_entity(senses->world, observer);
    int64_t now_us = senses->world->time_us;
    array_for(channel, &perceiver->channels) {
        bool on_beat = channel->due_us <= now_us;
        if (!channel->runs || (!on_beat && channel->waits.count == 0))
            continue;
        if (on_beat && channel->settings->interval_us > 0)
            channel->due_us = staggered_us(entity->id, channel->settings->interval_us, now_us + 1);
        if (on_beat)
            channel->sampled_us = now_us;
        uint32_t surveyed = channel->probe;
        channel->probe = NO_INDEX;
        if (channel->sense->is_idle && channel->contacts.count == 0 && channel->waits.count == 0 &&
            channel->sense->is_idle(senses->world, entity))
            continue;
        struct probe own, *probe = &own;
        if (surveyed == NO_INDEX)
            probe_start(probe, senses, thread, entity, channel);
        else
            probe = &thread->probes[channel->sense_index].items[surveyed];
        if (probe->surveyed)
            contacts_follow_leads(perceiver, thread, probe, channel);
        else
            channel_gather(thread, probe, channel);
        if (thread->emitters.count > 0) {
            channel_find(thread, probe, channel, on_beat);
            contacts_compare(senses, thread, probe, channel);
        }
        array_keep(&channel->waits, wait, !wait->granted);
    }
}
