/* What one client may know of one observer, and whether that has changed enough to send. */
#pragma once

#include "sim/summaries/replication.h"
#include "sim/summaries/world_view.h"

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

/* A summary that never changes, so that every client that was sent it can hold the same one. */
struct shared_summary {
    size_t references;
    struct summary summary;
    /* Whoever sends it may keep its form on the wire here, if that fits. */
    uint8_t encoded_size; /* or 0 */
    unsigned char encoded[47];
    struct belief_view targets[];
};

/* A copy, with one reference. */
struct shared_summary *shared_summary_create(const struct summary *summary);
struct shared_summary *shared_summary_retain(struct shared_summary *shared);
/* NULL is allowed. */
void shared_summary_release(struct shared_summary *shared);

/* The STATE_BITs of the beliefs that summary_admits may pass. */
unsigned summary_states(const struct replication_settings *settings);
/* The first step: whether any client can be told of this belief. */
bool summary_admits(const struct replication_settings *settings, const struct belief_view *belief);

/* These take a viewpoint of NaN for none, which passes every test of distance. */
bool summary_observer_in_range(const struct observer_view *observer, struct vec3 viewpoint);
enum omission summary_relevance(const struct replication_settings *settings,
                                const struct belief_view *belief, struct vec3 viewpoint);

/* Whether every target of a summary is relevant. */
bool summary_is_relevant(const struct summary *summary, const struct replication_settings *settings,
                         struct vec3 viewpoint);

/* Fills `summary`, whose `targets` has room for SUMMARY_TARGETS_MAX, from the beliefs at
 * `disclosed`. */
void summary_make(struct summary *summary, const struct observer_view *observer,
                  const struct belief_view *beliefs, const uint32_t *disclosed, size_t count,
                  struct vec3 viewpoint);

/* NULL if the summary does not name that target. Of several places, it gives the best. */
const struct belief_view *summary_find(const struct summary *summary, uint64_t target);
bool summary_differs(const struct summary *sent, const struct summary *now,
                     const struct replication_settings *settings);
