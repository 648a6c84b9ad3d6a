/* What one client may know of one observer, and whether that has changed enough to send. */
#pragma once

#include "sim/summaries/replication.h"
#include "sim/summaries/world_view.h"

/* The states that a client can be told of. */
#define SUMMARY_STATES                                                                             \
    (STATE_BIT(STATE_SUSPECTED) | STATE_BIT(STATE_DETECTED) | STATE_BIT(STATE_TRACKED) |           \
     STATE_BIT(STATE_LOST))

/* The first step that keeps a belief from a client, in the order that they are taken. */
enum omission {
    OMISSION_NONE,
    OMISSION_NOT_REPLICATED,
    OMISSION_NO_ENTITY,
    OMISSION_OBSERVER_NOT_GRANTED,
    OMISSION_OBSERVER_RANGE,
    OMISSION_STATE,
    OMISSION_DISCLOSURE,
    OMISSION_CONFIDENCE,
    OMISSION_RELEVANCE_RANGE,
    OMISSION_RANK
};

struct summary {
    enum awareness awareness;
    double detect;
    size_t count;
    struct belief_view *targets; /* the best first */
};

/* Both take a viewpoint of NaN for none, which passes every test of distance. */
bool summary_observer_in_range(const struct observer_view *observer, struct vec3 viewpoint);
enum omission summary_relevance(const struct replication_settings *settings,
                                const struct belief_view *belief, struct vec3 viewpoint);

/* Fills `summary`, whose `targets` has room for SUMMARY_TARGETS_MAX, from the beliefs at
 * `disclosed`. */
void summary_make(struct summary *summary, const struct observer_view *observer,
                  const struct belief_view *beliefs, const uint32_t *disclosed, size_t count,
                  struct vec3 viewpoint);

/* NULL if the summary does not name that target. */
const struct belief_view *summary_find(const struct summary *summary, uint64_t target);
bool summary_differs(const struct summary *sent, const struct summary *now,
                     const struct replication_settings *settings);
