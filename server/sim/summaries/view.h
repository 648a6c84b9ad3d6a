/* One client's view: what it was last sent of each observer, and what it is due next.
 *
 * Each frame: interest_index_begin, view_prepare for every view, interest_index_fill, view_update
 * for every view. Nothing in a view depends on a belief that its disclosure hides. */
#pragma once

#include "base/facts.h"
#include "sim/summaries/interest_index.h"

/* What the client is entitled to, and where it looks from. */
struct view_terms {
    enum disclosure disclosure;
    bool spectator;
    uint64_t entity;       /* or 0 */
    struct vec3 viewpoint; /* a spectator's own; NaN for its entity's, or none */
    bool poses;            /* only with DISCLOSURE_ALL */
    bool limited;          /* to `observers`, which are sorted and borrowed */
    const uint64_t *observers;
    size_t observer_count;
};

/* What a client was last sent of one observer. */
struct view_entry {
    uint64_t observer;
    int64_t made_us, interval_us; /* of the summary; `made_us` is negative before the first */
    struct summary summary;
    size_t capacity; /* of its targets */
    struct view_pose {
        int64_t made_us;
        struct vec3 at, facing;
    } * pose; /* or NULL */
};

/* Start with a zeroed one and set `terms`, which may change between frames. */
struct view {
    struct view_terms terms;
    ARRAY(struct view_entry) entries; /* by observer */
    uint32_t interest_group;          /* this frame's, or NO_INDEX */
    struct vec3 viewpoint;            /* this frame's */
};

/* Told of each entry that has changed, in order of observer. */
typedef void (*view_sink)(void *context, const struct view_entry *entry);

void view_prepare(struct view *view, struct interest_index *interest_index,
                  const struct world_view *world_view);
void view_update(struct view *view, const struct interest_index *interest_index, int64_t time_us,
                 view_sink sink, void *context);
/* Forgets what was sent, and frees it. The terms stay. */
void view_reset(struct view *view);

/* Whether the terms let the client learn of this observer at all. */
enum omission view_admits(const struct view *view, const struct observer_view *observer);

/* Adds `sent`, `reason` and `text` to `facts`: why the view does or does not hold this belief. */
enum omission view_explain(const struct view *view, const struct world_view *world_view,
                           uint64_t observer, uint64_t target, struct fact *facts);
