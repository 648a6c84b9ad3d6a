/* The host's filters on events. An event goes out once if any of them selects it. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "base/settings.h"
#include "sim/world/definition.h"
#include "sim/world/subscription_index.h"

struct world;
struct entity;

struct subscription {
    struct definition definition; /* without its observers, which hold it in their own lists */
    uint64_t id;
    uint32_t kinds, phases, affiliation;
    uint32_t min_awareness, min_threat;
    double min_strength;
    double min_level_db; /* NaN for none */
    const char *tag;
    struct text_list senses;
    struct field observers;      /* only while an item is read */
    bool names_observers;        /* even if they have all been removed since */
    ARRAY(uint32_t) named_slots; /* that have held it; some may no longer */
};

struct subscriptions {
    ARRAY(struct subscription *) all;
    struct id_map by_id;
    struct subscription_index general; /* those that name no observer */
    bool index_is_stale; /* from a cancellation until the commit; it is empty meanwhile */
};

/* Adds one whose fields have no observers; the caller then puts it on theirs. NULL on failure. */
struct subscription *subscription_add(struct world *world, const struct item *item,
                                      bool names_observers, struct error *error);
void subscription_name(struct world *world, struct subscription *subscription, uint32_t observer);
void subscriptions_commit(struct subscriptions *subscriptions);
/* NULL if there is none. */
struct subscription *subscription_find(const struct subscriptions *subscriptions, uint64_t id);
void subscriptions_free(struct subscriptions *subscriptions);
