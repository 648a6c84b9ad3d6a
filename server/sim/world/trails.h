/* What can be sensed of an entity apart from its body: the trail that it has left, and the contacts
 * and detections that the host reports. */
#pragma once

#include "sim/world/entity.h"
#include "sim/world/grid.h"

struct world;

struct trail_mark {
    char *sense;
    uint32_t owner;
    struct vec3 at;
    double radius_m, strength;
    int64_t until_us;
    int64_t fade_us; /* its whole life if it fades, else 0 */
};

static inline double trail_mark_strength(const struct trail_mark *mark, int64_t time_us)
{
    return mark->fade_us > 0 ? mark->strength * lesser(1, (double)(mark->until_us - time_us) /
                                                              (double)mark->fade_us)
                             : mark->strength;
}

struct trails {
    ARRAY(struct trail_mark) marks; /* the oldest first */
    struct grid grid;
    bool marks_changed;
    int64_t next_expiry_us;
    size_t report_count;
};

/* Adds or replaces the report of that sense and emitter, copying its name. */
bool report_hold(struct world *world, struct entity *observer, struct held_report report,
                 struct error *error);
void report_release(struct world *world, struct entity *observer, const char *sense,
                    uint32_t emitter);

void trails_drop_removed(struct world *world);
void trails_commit(struct world *world);
void trails_free(struct trails *trails);
