/* What must be worked out in each frame for the few bodies that are more than an upright column:
 * which parts stick through walls, whose occluders they look through, and how far zones reach. */
#pragma once

#include "sim/geometry/scene.h"
#include "sim/world/entity.h"
#include "sim/world/frame.h"
#include "sim/world/grid.h"

struct world;

struct bodies {
    slot_array unusual;  /* those for which body_is_unusual holds */
    slot_array ignoring; /* those that have `ignored_owners` */
    bool changed;        /* `unusual` may be out of date */
    bool any_large;      /* some entity has size_m */
    bool any_disguised;
    double zone_reach_m; /* no zone reaches further than this from its observer's feet */
};

static inline bool body_is_unusual(const struct entity *entity)
{
    return entity->has_side_points || entity->has_eye || entity->is_large ||
           entity->represents != 0 || entity->rides != 0 || entity->zones.count > 0 ||
           is_set(entity->disguise_team);
}

/* After the scene has been committed, and before the broad phase is built. */
void bodies_commit(struct world *world);
void bodies_free(struct bodies *bodies);

/* Whether something opaque on these layers is between a point of a body and the body's axis. */
bool body_point_is_buried(const struct world *world, const struct entity *entity, struct vec3 point,
                          uint32_t layers);
/* The shape that replaces one sense's range, or NULL. */
const struct shape *body_zone(const struct world *world, const struct entity *observer,
                              const char *sense);

/* The `zones` of an entity item. Checking comes first, and storing cannot fail. */
bool zones_check(const struct world *world, const struct entity *entity, const struct item *item,
                 struct error *error);
void zones_store(struct entity *entity, const struct item *item);
/* An occluder of 0 takes the zone away. */
void zone_set(struct entity *entity, const char *sense, uint64_t occluder);
