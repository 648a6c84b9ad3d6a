/* One sample of one sense: gather, judge, compare with what was sensed before. */
#include "sim/senses/runner.h"

#include "base/prefetch.h"

int64_t staggered_us(uint64_t id, int64_t interval_us, int64_t from_us)
{
    if (interval_us == 0)
        return from_us;
    int64_t phase = (int64_t)(id_mix(id) % (uint64_t)interval_us);
    return from_us + (phase + interval_us - from_us % interval_us) % interval_us;
}

/* Contacts and waits both start with their target. */
static void *find_target(void *items, size_t count, size_t size, uint32_t target)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        void *item = (char *)items + middle * size;
        if (*(uint32_t *)item == target)
            return item;
        if (*(uint32_t *)item < target)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

struct contact *channel_contact(const struct channel *channel, uint32_t target)
{
    return find_target(channel->contacts.items, channel->contacts.count, sizeof(struct contact),
                       target);
}

struct wait *channel_wait(const struct channel *channel, uint32_t target)
{
    return find_target(channel->waits.items, channel->waits.count, sizeof(struct wait), target);
}

struct subject subject_of(const struct world *world, const struct entity *observer, uint32_t target)
{
    return (struct subject){target == NOBODY ? 0 : world_entity(world, target)->id, target,
                            (uint8_t)relation_of(world, observer, target),
                            observer_notices(world, observer, target)};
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

static inline void add_share(struct observation *observation, const struct channel *channel,
                             double strength)
{
    observation->rate += channel->settings->gain * strength;
    observation->any_active = true;
    observation->any_precise |= channel->sense->precise;
    observation->seen |= channel->sense->sees;
}

static inline struct observation *add_observation(struct sense_thread *thread,
                                                  const struct channel *channel, uint32_t target,
                                                  double strength)
{
    struct observation *observation = array_add(&thread->observations);
    *observation = (struct observation){
        .subject.slot = target, .sensed = strength > 0, .precise = channel->sense->precise};
    return observation;
}

/* Adds an observation with the totals over every sense, `channel` being at `strength`. */
static struct observation *observe(const struct perceiver *perceiver, struct sense_thread *thread,
                                   const struct channel *channel, uint32_t target, double strength)
{
    struct observation *observation = add_observation(thread, channel, target, strength);
    array_for(each, &perceiver->channels) {
        double share = strength;
        if (each != channel) {
            const struct contact *contact =
                each->contacts.count > 0 ? channel_contact(each, target) : NULL;
            share = contact ? contact->strength : 0;
        }
        if (share > 0)
            add_share(observation, each, share);
    }
    return observation;
}

/* The same, when no other sense has any contact. */
static inline struct observation *observe_alone(struct sense_thread *thread,
                                                const struct channel *channel, uint32_t target,
                                                double strength)
{
    struct observation *observation = add_observation(thread, channel, target, strength);
    add_share(observation, channel, strength);
    return observation;
}

void contact_end(const struct senses *senses, struct sense_thread *thread, uint32_t observer,
                 const struct channel *channel, const struct contact *contact, enum reason reason)
{
    const struct world *world = senses->world;
    observe(&senses->perceivers.items[observer], thread, channel, contact->target, 0)->grace_us =
        channel->settings->grace_us;
    if (contact->told)
        array_push(&thread->outbox->events,
                   (struct event){.kind = EVENT_SENSE,
                                  .time_us = world->time_us,
                                  .observer = world_entity(world, observer)->id,
                                  .target = world_entity(world, contact->target)->id,
                                  .emitter = contact->emitter,
                                  .text = channel->name,
                                  .phase = PHASE_INACTIVE,
                                  .reason = (uint8_t)reason});
}

static bool announce(struct outbox *outbox, const struct entity *observer, const char *name,
                     struct subject subject, struct event event, const struct sample *sample,
                     struct text_list tags)
{
    event.kind = EVENT_SENSE;
    event.time_us = outbox->world->time_us;
    event.observer = observer->id;
    event.target = subject.id;
    event.text = name;
    event.value = sample->strength;
    event.position = sample->position;
    struct event_extra extra = {
        .level_db = sample->level_db, .contact = sample->contact, .tags = tags};
    bool has_extra = is_set(extra.level_db) || is_set(extra.contact.x) || tags.count > 0;
    event.extra = has_extra ? &extra : NULL;
    struct audience audience = {world_slot(outbox->world, observer), subject.slot,
                                subject.relation};
    if (!outbox_wants(outbox, &event, audience))
        return false;
    event.extra = has_extra ? arena_copy(&outbox->arena, &extra, 1, sizeof extra) : NULL;
    array_push(&outbox->events, event);
    return true;
}

struct impulse *senses_instant(struct senses *senses, const struct entity *observer,
                               const struct channel *channel, const struct entity *emitter,
                               const struct sample *sample, struct text_list tags)
{
    struct subject subject =
        subject_of(senses->world, observer, emitter ? emitter->target : NOBODY);
    announce(senses->main_thread->outbox, observer, channel->name, subject,
             (struct event){.phase = PHASE_INSTANT, .emitter = emitter ? emitter->id : 0}, sample,
             tags);
    array_push(&senses->impulses,
               (struct impulse){.observer = world_slot(senses->world, observer),
                                .subject = subject,
                                .position = sample->position,
                                .gain = channel->settings->pulse_gain * sample->strength,
                                .cap = channel->settings->pulse_cap,
                                .contact_us = channel->settings->grace_us,
                                .precise = channel->sense->precise});
    return &senses->impulses.items[senses->impulses.count - 1];
}

static uint32_t next_stamp(struct sense_thread *thread, const struct world *world)
{
    if (++thread->stamp == 0) {
        thread->marks.count = 0;
        thread->stamp = 1;
    }
    array_extend(&thread->marks, world->entities.count);
    return thread->stamp;
}

/* What a channel senses now is judged wherever it has gone, to learn why the sense ends. */
static void gather_contacts(struct sense_thread *thread, const struct world *world,
                            const struct channel *channel)
{
    struct mark *marks = thread->marks.items;
    for (uint32_t i = 0; i < channel->contacts.count; i++) {
        uint32_t slot = channel->contacts.items[i].target;
        if (marks[slot].target_stamp == thread->stamp) /* it has been renewed already */
            continue;
        marks[slot].target_stamp = thread->stamp;
        marks[slot].finding = i;
        for (; slot != NO_INDEX; slot = world_entity(world, slot)->next_emitter)
            if (marks[slot].emitter_stamp != thread->stamp)
                array_push(&thread->emitters, slot);
    }
}

void channel_gather(struct sense_thread *thread, struct probe *probe, const struct channel *channel)
{
    const struct world *world = probe->world;
    slot_array *emitters = &thread->emitters;
    emitters->count = 0;
    channel->sense->gather(probe, emitters);
    if (emitters->count == 0 && channel->contacts.count == 0)
        return;
    uint32_t stamp = next_stamp(thread, world);
    struct mark *marks = thread->marks.items;
    size_t kept = 0;
    array_for(slot, emitters) {
        if (marks[*slot].emitter_stamp == stamp ||
            !observer_notices(world, probe->observer, world_entity(world, *slot)->target))
            continue;
        marks[*slot].emitter_stamp = stamp;
        emitters->items[kept++] = *slot;
    }
    emitters->count = kept;
    gather_contacts(thread, world, channel);
}

static const struct sample unsensed = SAMPLE_UNSENSED;

static void judge(struct probe *probe, const struct sense *sense, const struct entity *emitter,
                  bool active, struct sample *sample, struct fact *why)
{
    /* Not by way of sample_at: copying a struct that was just written piecemeal stalls the CPU. */
    *sample = unsensed;
    sample->position = emitter->at;
    /* A custom sense has many emissions, and so looks at the switches itself. */
    if (emitter->muted && !entity_emits(emitter, sense->table->prefix)) {
        sample->reason = REASON_DISABLED;
        facts_text(why, "text", "the target's emission is switched off");
    } else {
        sense->judge(probe, emitter, active, sample, why);
    }
}

/* A total order, so that the result does not depend on which emitter came first. */
static void consider(struct finding *best, uint32_t emitter, const struct sample *sample)
{
    if (best->judged) {
        const struct sample *held = &best->sample;
        int order = ORDER(sample->strength, held->strength);
        if (order == 0 && sample->strength == 0)
            order = ORDER(sample->reason % REASON_DISABLED, held->reason % REASON_DISABLED);
        if (order == 0)
            order = ORDER(emitter == best->target, best->emitter == best->target);
        if (order < 0 || (order == 0 && emitter > best->emitter))
            return;
    }
    best->judged = true;
    best->emitter = emitter;
    best->sample = *sample;
}

struct finding senses_judge(struct probe *probe, const struct channel *channel, uint32_t target,
                            struct fact *why)
{
    const struct contact *contact = channel_contact(channel, target);
    bool active = contact && !(contact->began && channel->sampled_us == probe->world->time_us);
    struct finding best = {.target = target};
    for (uint32_t slot = target; slot != NO_INDEX;
         slot = world_entity(probe->world, slot)->next_emitter) {
        struct sample sample;
        judge(probe, channel->sense, world_entity(probe->world, slot), active, &sample, NULL);
        consider(&best, slot, &sample);
    }
    if (why)
        judge(probe, channel->sense, world_entity(probe->world, best.emitter), active, &best.sample,
              why);
    return best;
}

/* Whether the ray budget leaves this pair for a later frame. Off the beat, only the pairs that were
 * left waiting are judged. */
static bool is_deferred(const struct channel *channel, uint32_t target, bool on_beat)
{
    const struct wait *wait = channel_wait(channel, target);
    return wait ? !wait->granted : !on_beat;
}

/* Leaves a finding for each contact, at the same index, and then one for each new target. */
static void find(struct sense_thread *thread, struct probe *probe, const struct channel *channel,
                 bool on_beat)
{
    size_t held = channel->contacts.count;
    array_reserve(&thread->findings, held + thread->emitters.count);
    struct finding *findings = thread->findings.items;
    for (size_t i = 0; i < held; i++) {
        findings[i].target = channel->contacts.items[i].target;
        findings[i].judged = false;
    }
    size_t count = held;
    bool budgeted = channel->waits.count > 0;
    array_for(slot, &thread->emitters) {
        const struct entity *emitter = world_entity(probe->world, *slot);
        if (budgeted && is_deferred(channel, emitter->target, on_beat))
            continue;
        struct mark *mark = &thread->marks.items[emitter->target];
        bool known = mark->target_stamp == thread->stamp;
        if (known && !findings[mark->finding].judged) {
            struct finding *first = &findings[mark->finding];
            first->judged = true;
            first->emitter = *slot;
            judge(probe, channel->sense, emitter, mark->finding < held, &first->sample, NULL);
            continue;
        }
        struct sample sample;
        judge(probe, channel->sense, emitter, known && mark->finding < held, &sample, NULL);
        if (!known) {
            if (sample.strength == 0)
                continue;
            mark->target_stamp = thread->stamp;
            mark->finding = (uint32_t)count;
            findings[count++] = (struct finding){.target = emitter->target};
        }
        consider(&findings[mark->finding], *slot, &sample);
    }
    thread->findings.count = count;
}

static int by_target(const void *a, const void *b)
{
    return ORDER(((const struct finding *)a)->target, ((const struct finding *)b)->target);
}

static void contact_renew(const struct senses *senses, struct sense_thread *thread,
                          const struct probe *probe, const struct channel *channel,
                          struct contact *contact, const struct finding *finding)
{
    const struct world *world = probe->world;
    const struct perceiver *perceiver =
        &senses->perceivers.items[world_slot(world, probe->observer)];
    contact->began = contact->strength == 0;
    contact->strength = finding->sample.strength;
    contact->emitter = world_entity(world, finding->emitter)->id;
    struct observation *observation =
        observe(perceiver, thread, channel, contact->target, contact->strength);
    observation->position = finding->sample.position;
    if (contact->told)
        return;
    /* It is offered again each sample, since it may grow strong enough for a subscription. */
    observation->subject = subject_of(world, probe->observer, contact->target);
    contact->told = announce(thread->outbox, probe->observer, channel->name, observation->subject,
                             (struct event){.phase = PHASE_ACTIVE, .emitter = contact->emitter},
                             &finding->sample, (struct text_list){0});
}

/* Renews the contacts whose strength a survey is sure of, which is most. Fills the thread's
 * `emitters` with what is left to judge. */
static void follow_leads(const struct perceiver *perceiver, struct sense_thread *thread,
                         const struct probe *probe, const struct channel *channel)
{
    const struct world *world = probe->world;
    uint32_t stamp = next_stamp(thread, world);
    struct mark *marks = thread->marks.items;
    for (uint32_t i = 0; i < probe->lead_count; i++) {
        marks[probe->leads[i].emitter].emitter_stamp = stamp;
        marks[probe->leads[i].emitter].lead = i;
    }
    size_t renewed = 0, all_contacts = 0;
    array_for(each, &perceiver->channels)
        all_contacts += each->contacts.count;
    bool only_sense = all_contacts == channel->contacts.count;
    array_for(contact, &channel->contacts) {
        struct mark *mark = &marks[contact->target];
        if (mark->emitter_stamp != stamp || probe->leads[mark->lead].strength == 0 ||
            !contact->told)
            continue;
        const struct index_body *body = &world->index.sight_bodies.items[contact->target];
        contact->began = false;
        contact->strength = probe->leads[mark->lead].strength;
        contact->emitter = body->sight.owners[0];
        struct observation *observation =
            only_sense ? observe_alone(thread, channel, contact->target, contact->strength)
                       : observe(perceiver, thread, channel, contact->target, contact->strength);
        observation->position = body->at;
        mark->target_stamp = stamp;
        renewed++;
    }
    thread->emitters.count = 0;
    if (renewed == probe->lead_count && renewed == channel->contacts.count)
        return;
    uint32_t *emitters = array_reserve(&thread->emitters, probe->lead_count);
    size_t count = 0;
    for (size_t i = 0; i < probe->lead_count; i++) {
        emitters[count] = probe->leads[i].emitter;
        count += marks[emitters[count]].target_stamp != stamp;
    }
    thread->emitters.count = count;
    gather_contacts(thread, world, channel);
}

static void compare(const struct senses *senses, struct sense_thread *thread,
                    const struct probe *probe, struct channel *channel)
{
    size_t held = channel->contacts.count, count = thread->findings.count;
    struct finding *findings = thread->findings.items;
    if (count > held + 1)
        qsort(findings + held, count - held, sizeof *findings, by_target);
    thread->contacts.count = 0;
    for (size_t old = 0, fresh = held; old < held || fresh < count;) {
        bool is_old =
            fresh == count || (old < held && findings[old].target < findings[fresh].target);
        const struct finding *finding = &findings[is_old ? old : fresh++];
        struct contact contact =
            is_old ? channel->contacts.items[old++] : (struct contact){.target = finding->target};
        if (finding->judged && finding->sample.strength == 0) {
            contact_end(senses, thread, world_slot(probe->world, probe->observer), channel,
                        &contact, finding->sample.reason);
            continue;
        }
        if (finding->judged)
            contact_renew(senses, thread, probe, channel, &contact, finding);
        array_push(&thread->contacts, contact);
    }
    channel->contacts.count = 0;
    array_append(&channel->contacts, thread->contacts.items, thread->contacts.count);
}

static inline bool wants_survey(const struct world *world, const struct channel *channel)
{
    return channel->runs && channel->sense->survey && channel->due_us <= world->time_us &&
           channel->waits.count == 0;
}

void senses_fetch(const struct senses *senses, uint32_t observer)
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
        if (channel->sense->is_idle && channel->contacts.count == 0 && channel->waits.count == 0 &&
            channel->sense->is_idle(senses->world, entity))
            continue;
        struct probe own, *probe = &own;
        if (channel->probe == NO_INDEX)
            probe_start(probe, senses, thread, entity, channel);
        else
            probe = &thread->probes[channel->sense_index].items[channel->probe];
        channel->probe = NO_INDEX;
        if (probe->surveyed)
            follow_leads(perceiver, thread, probe, channel);
        else
            channel_gather(thread, probe, channel);
        if (thread->emitters.count > 0) {
            find(thread, probe, channel, on_beat);
            compare(senses, thread, probe, channel);
        }
        array_keep(&channel->waits, wait, !wait->granted);
    }
}
