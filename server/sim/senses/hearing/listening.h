/* Whether one observer hears one sound. Steady sounds, one-off sounds and explanations all come
 * through here. */
#pragma once

#include "sim/senses/hearing/router.h"
#include "sim/senses/hearing/settings.h"
#include "sim/senses/volume.h"

struct channel;

/* An observer's ear as it is in this frame. */
struct hearing_listener {
    uint64_t revision; /* the world's, when the rest was set */
    struct ear ear;    /* it needs the greater of its threshold and the ambient level */
    const struct hearing_settings *settings;
    struct channel *channel; /* set by a one-off sound, once it has found that it listens */
    uint32_t cell;
    struct volume zone;
    /* With masking: the two loudest steady sounds at the ear, found when first needed. */
    bool has_masks;
    const struct entity *masks[2];
    double masks_db[2];
};

/* What hearing keeps for one thread. It changes speed and never a result. */
struct hearing_thread {
    const struct world *world;
    uint64_t revision; /* the world's, when the next two were found */
    struct hearing_bounds bounds;
    double loudest_steady_db;
    struct router router;
    ARRAY(struct hearing_listener) listeners; /* by slot */
    slot_array near, masks;
    ARRAY(uint64_t) near_bits; /* by slot; all 0 between sounds */
};

/* One sound at one ear. */
struct reception {
    bool in_zone;
    double needed_db;
    const struct entity *mask; /* the source of the steady sound that sets that level, or NULL */
    /* NULL if the sound is too far off to need one. It lasts until the thread listens again. */
    const struct route *route;
};

/* Gives the thread's, up to date with the world. `cache` is hearing's in that thread. */
struct hearing_thread *hearing_thread_of(struct sense_cache *cache, const struct world *world);
/* It lasts as long as the frame. */
struct hearing_listener *listener_of(struct hearing_thread *thread,
                                     const struct sense_context *context);

/* `routed` is the thread's one-off sound. */
struct reception listen_to_one_off(struct hearing_thread *thread, struct hearing_listener *listener,
                                   struct routed_sound *routed, struct sound_hint *hint);
struct reception listen_to_steady(struct hearing_thread *thread, struct hearing_listener *listener,
                                  const struct entity *source, struct sound_hint *hint);

static inline bool is_heard(const struct reception *reception)
{
    return reception->route && reception->route->level_db > reception->needed_db;
}

/* Before pain, for a sound that is heard. */
static inline double heard_strength(const struct reception *reception)
{
    const double full_strength_db = 30; /* above the level that is needed */
    return lesser(1, (reception->route->level_db - reception->needed_db) / full_strength_db);
}

static inline bool makes_steady_sound(const struct entity *entity)
{
    return entity->has_steady_sound && (!entity->muted || entity_emits(entity, "hearing"));
}

/* Appends at least the sources of all the steady sounds that it could hear. */
void listener_gather_steady(const struct hearing_thread *thread,
                            const struct hearing_listener *listener, slot_array *sources);
