/* The host's filters on events. An event goes out once if any of them selects it. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "base/settings.h"
#include "sim/world/definition.h"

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
    struct field observers; /* only while an item is read */
    bool names_observers;   /* even if they have all been removed since */
};

struct subscriptions {
    ARRAY(struct subscription *) all;
    ARRAY(struct subscription *) general; /* those that name no observer */
};

/* Adds one whose fields have no observers; the caller then puts it on theirs. NULL on failure. */
struct subscription *subscription_add(struct world *world, const struct item *item,
                                      bool names_observers, struct error *error);
/* NULL if there is none. */
struct subscription *subscription_find(const struct subscriptions *subscriptions, uint64_t id);
void subscriptions_free(struct subscriptions *subscriptions);
