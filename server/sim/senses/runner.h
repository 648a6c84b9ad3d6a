/* Runs every sense in the same way. Each keeps, by target, what it senses now; a sample is compared
 * with that list, so `active` and `inactive` pair by construction. Observers share nothing, so any
 * thread may take any of them. */
#pragma once

#include "sim/senses/evidence.h"
#include "sim/senses/sense.h"
#include "sim/senses/sound_log.h"
#include "sim/world/outbox.h"

struct detection {
    uint32_t target;
    bool told;  /* the host has its `active`, and is owed the `inactive` */
    bool began; /* in the latest sample */
    uint64_t emitter;
    double strength;
};

enum {
    DEFERRED_FRAMES_MAX = 1 << 20 /* a pair that has waited longer grows no more urgent */
};

/* A pair that needs rays, under a ray budget. */
struct deferred_pair {
    uint32_t target, rays, frames;
    bool active, granted;
    int64_t since_us;
};

/* One sense of one observer. */
struct channel {
    bool runs;                          /* it is enabled, and takes samples */
    uint32_t batch_index;               /* among the thread's, once surveyed; else NO_INDEX */
    int64_t due_us;                     /* of its next sample */
    int64_t sampled_us;                 /* -1 before the first */
    ARRAY(struct detection) detections; /* by target */
    ARRAY(struct deferred_pair) deferred_pairs; /* by target */
    const struct sense *sense;
    const struct sense_settings *settings;
    const char *name;
    uint32_t sense_index;
    struct sense_cache cache;
};

struct perceiver {
    ARRAY(struct channel) channels;
    bool awake;
};

/* The strongest of a target's emitters, or the one that got furthest. */
struct finding {
    uint32_t target, emitter;
    bool judged;
    struct sense_sample sample;
};

/* Valid while it carries the thread's present stamp, so that marks never need clearing. */
struct slot_mark {
    uint32_t emitter_stamp, target_stamp, candidate, finding;
};

/* What one thread works with. */
struct sense_thread {
    struct event_outbox *outbox;
    observation_array observations; /* the caller takes them after each observer */
    uint64_t rays;
    slot_array emitters, spare;
    ARRAY(struct finding) findings;
    ARRAY(struct detection) detections;
    ARRAY(struct deferred_pair) deferred_pairs;
    ARRAY(struct slot_mark) marks; /* by slot */
    uint32_t stamp;
    struct sense_cache caches[SCHEMA_TABLES_MAX]; /* by sense */
    ARRAY(struct sense_context)
    contexts[SCHEMA_TABLES_MAX]; /* by sense: those of the last survey */
};

struct senses {
    struct world *world;
    const struct sense *const *list;
    bool without_caches;
    ARRAY(struct perceiver) perceivers; /* by slot */
    struct sense_thread *main_thread;   /* for instants and questions */
    stimulus_array stimuli;             /* the caller takes them after each item */
    struct sound_log sounds;
};

/* Follows a change of relations: new profiles, dormancy, removals, teams. */
void senses_reconcile(struct senses *senses, struct sense_thread *thread, uint32_t observer);
/* Asks for the memory that its next survey will read first. */
void senses_prefetch(const struct senses *senses, uint32_t observer);
/* Does ahead, for these observers together, what their senses can of the samples that are due. */
void senses_gather_batch(struct senses *senses, struct sense_thread *thread,
                         const uint32_t *observers, size_t count);
/* Takes the samples that are due. The thread's last survey must have included the observer. */
void senses_sample(struct senses *senses, struct sense_thread *thread, uint32_t observer);
/* Ends every sense of one target as `disabled`. */
void senses_forget(struct senses *senses, uint32_t observer, uint32_t target);
void senses_free(struct senses *senses);
void sense_thread_free(struct sense_thread *thread);

/* For a sense's verbs. The channel is NULL unless the observer is awake and has it enabled. */
struct channel *senses_channel(const struct senses *senses, const struct entity *observer,
                               const char *name);
struct sense_context senses_context(const struct senses *senses, struct sense_thread *thread,
                                    const struct entity *observer, struct channel *channel);
/* Tells the host and beliefs of an instant; a NULL emitter is target 0. Gives the impulse, for the
 * sense to add to. */
struct stimulus *senses_instant(struct senses *senses, const struct entity *observer,
                                const struct channel *channel, const struct entity *emitter,
                                const struct sense_sample *sample, struct text_list tags);
/* The awake observers with any part near a point, by slot. They last until the next call. */
const slot_array *senses_observers_near(struct senses *senses, struct vec3 center, double radius_m);

/* Judges a target now, over all its emitters, as a sample would. Changes nothing. `why`, if not
 * NULL, gets the explanation for the emitter that counts. */
struct finding senses_judge(struct sense_context *context, const struct channel *channel,
                            uint32_t target, struct fact *why);

/* Shared by the runner's own files. */
struct evidence_subject subject_of(const struct world *world, const struct entity *observer,
                                   uint32_t target);
struct detection *channel_detection(const struct channel *channel, uint32_t target);
struct deferred_pair *channel_deferred_pair(const struct channel *channel, uint32_t target);
/* Fills the thread's `emitters`, once each, with those that the channel must judge. Marks each
 * contact's target with its index. */
void channel_gather(struct sense_thread *thread, struct sense_context *context,
                    const struct channel *channel);
/* Adds its contacts' emitters: they are judged wherever they have gone, to learn why a sense ends.
 */
void channel_gather_detections(struct sense_thread *thread, const struct world *world,
                               const struct channel *channel);
/* Leaves a finding for each contact, at the same index, and then one for each new target. */
void channel_find(struct sense_thread *thread, struct sense_context *context,
                  const struct channel *channel, bool on_beat);
/* Voids the thread's marks, and gives the stamp for new ones. */
uint32_t marks_renew(struct sense_thread *thread, const struct world *world);
/* In place of channel_gather, after a survey: renews the contacts whose strength it is sure of,
 * which is most, and fills the thread's `emitters` with what is left to judge. */
void detections_renew_candidates(const struct perceiver *perceiver, struct sense_thread *thread,
                                 const struct sense_context *context,
                                 const struct channel *channel);
/* Begins, renews and ends contacts by the thread's findings. */
void detections_compare(const struct senses *senses, struct sense_thread *thread,
                        const struct sense_context *context, struct channel *channel);
/* Tells the host and beliefs that a contact has ended. The caller takes it off the list. */
void detection_end(const struct senses *senses, struct sense_thread *thread, uint32_t observer,
                   const struct channel *channel, const struct detection *detection,
                   enum reason reason);
/* The first time, at or after `from_us`, on the observer's own beat. */
int64_t staggered_us(uint64_t id, int64_t interval_us, int64_t from_us);
