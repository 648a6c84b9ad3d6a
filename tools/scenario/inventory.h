/* All that a scenario ever has, so that a check on anything else can be refused: it could not fail.
 */
#pragma once

#include "scenario/scenario.h"

typedef ARRAY(const char *) word_array;

struct inventory {
    const struct scenario *scenario;
    struct id_map entities, observers;
    word_array senses, sensor_keys;
    /* It uses a profile from the daemon's config, which may have any senses and sensors. */
    bool has_unknown_profile;
    ARRAY(const struct step *) subscriptions;
    double subscribed_s, unsubscribed_s; /* when that first happens, or infinity */
    struct arena arena;
};

void inventory_take(struct inventory *inventory, const struct scenario *scenario);
void inventory_free(struct inventory *inventory);
