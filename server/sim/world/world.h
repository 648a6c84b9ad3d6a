/* The world as the host has described it. A frame's items change it, world_commit brings all that
 * is derived up to date, and the later stages only read it. */
#pragma once

#include "base/text.h"
#include "sim/walkable/tiles.h"
#include "sim/world/bodies.h"
#include "sim/world/broad_phase.h"
#include "sim/world/entity.h"
#include "sim/world/event.h"
#include "sim/world/impressions.h"
#include "sim/world/level_checks.h"
#include "sim/world/lights.h"
#include "sim/world/limits.h"
#include "sim/world/materials.h"
#include "sim/world/motion.h"
#include "sim/world/occluders.h"
#include "sim/world/pains.h"
#include "sim/world/profiles.h"
#include "sim/world/relations.h"
#include "sim/world/stances.h"
#include "sim/world/subscriptions.h"
#include "sim/world/trails.h"
#include "sim/world/verb.h"

struct world_settings {
    uint32_t ray_budget;
    double ambient_light;
};

struct world {
    enum coordinates coordinates;
    struct world_limits limits;
    struct world_settings settings;
    int64_t time_us;
    const char *built_in_senses[SCHEMA_TABLES_MAX + 1]; /* ends with NULL */

    ARRAY(struct entity) entities;
    struct id_map entity_slots;
    uint32_t first_free; /* no slot below it is free */
    uint64_t last_serial;
    slot_array observers;   /* ascending */
    slot_array posed_slots; /* a cache of each row's slot in the last `poses` */
    struct broad_phase broad_phase;

    struct profiles profiles;
    struct materials materials;
    struct occluders occluders;
    struct scene *scene;
    struct walkable_tiles tiles;
    struct walkable walkable; /* made from the tiles */
    struct relations relations;
    struct subscriptions subscriptions;
    struct trails trails;
    ARRAY(struct pain_type) pain_types;
    ARRAY(struct stance) stances;
    struct bodies bodies;
    struct world_motion motion;
    struct lights lights;
    struct impressions impressions;

    uint32_t belief_share; /* the most that one observer may keep */
    uint64_t revision;     /* rises at each commit, so that caches can tell */

    /* Of the frame in hand. */
    bool relations_changed; /* who notices whom may have changed: see each entity's `changed` */
    ARRAY(uint64_t) removed_ids;
    struct unchecked_level unchecked;
};

extern const struct settings_table world_settings_table;

/* The caller then fills in `profiles.schema` and `built_in_senses`. */
void world_init(struct world *world, enum coordinates coordinates,
                const struct world_limits *limits);
void world_free(struct world *world);

void world_begin_frame(struct world *world, int64_t time_us);
/* After the frame's changes: brings the scene, the broad phase and all that is derived up to date.
 */
void world_commit(struct world *world);
/* Once every stage has let go of removed entities: frees their slots. */
void world_end_frame(struct world *world);

/* Whether a level is placed and most entities are far outside it, which is nearly always a slip in
 * units or axes. If so, `warning` says how. */
bool world_looks_misplaced(const struct world *world, struct error *warning);

/* For verbs. Each explains its own failure; `field` is where the id came from. */
bool world_read(const struct world *world, const struct schema *schema, const struct item *item,
                void *settings, struct error *error);
bool world_find(const struct world *world, const char *field, uint64_t id, struct entity **entity,
                struct error *error);
bool world_find_observer(const struct world *world, const char *field, uint64_t id,
                         struct entity **observer, struct error *error);
bool world_has_built_in_sense(const struct world *world, const char *name);
bool world_knows_sense(const struct world *world, const char *name, struct error *error);
/* Whether there is room for one more. */
bool within_limit(size_t count, uint32_t limit, const char *name, struct error *error);
void explain_undefined(const char *what, const struct nearest *nearest, struct error *error);
#define undefined_name(...) (explain_undefined(__VA_ARGS__), error_failed())

/* Notes a change that may alter whom the entity notices, or who notices it. */
static inline void world_mark_dirty(struct world *world, struct entity *entity)
{
    entity->changed = world->relations_changed = true;
}

static inline struct entity *world_entity(const struct world *world, uint32_t slot)
{
    return &world->entities.items[slot];
}

static inline uint32_t world_slot(const struct world *world, const struct entity *entity)
{
    return (uint32_t)(entity - world->entities.items);
}

static inline const struct resolved_profile *world_profile(const struct world *world,
                                                           const struct entity *observer)
{
    return world->profiles.all.items[observer->profile].resolved;
}

/* Whether any place can be less than fully lit. */
static inline bool world_has_shadows(const struct world *world)
{
    return world->settings.ambient_light < 1;
}

static inline bool entity_lives(const struct entity *entity)
{
    return entity->id != 0 && !entity->removed;
}

static inline bool entity_observes(const struct entity *entity)
{
    return entity_lives(entity) && entity->profile != NO_INDEX;
}

/* Whether it is an observer whose senses run. */
static inline bool world_is_awake(const struct world *world, const struct entity *entity)
{
    return entity_observes(entity) && !entity->dormant && !entity->down &&
           (!world_profile(world, entity)->core.on_demand || entity->subscriptions.count > 0);
}
