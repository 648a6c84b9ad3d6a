/* Finds the few subscriptions that could select an event, among any number that name no observer.
 * Each is filed under every kind, tag and sense that it asks for. One is left out where another
 * that is filed there already selects all that it would. A zeroed index is empty. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"

struct subscription;

struct filed_subscription {
    const struct subscription *subscription;
    uint32_t next; /* under the same key, or NO_INDEX */
};

struct subscription_index {
    ARRAY(struct filed_subscription) entries;
    struct id_map first; /* by key */
};

/* `kind` is a bit number of `kinds`. A tag or a sense of no length stands for any. Keys may
 * collide, so whoever finds a subscription must still test it. */
uint64_t subscription_key(unsigned kind, const char *tag, const char *sense, size_t sense_length);

/* `tagless_kinds` has a bit for each kind that ignores the tag. Only kind 0 has senses. */
void subscription_index_add(struct subscription_index *index,
                            const struct subscription *subscription, unsigned tagless_kinds);
void subscription_index_free(struct subscription_index *index);
