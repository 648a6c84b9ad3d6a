#include "engine/clients/light_gem.h"

#include "base/id_map.h"
#include "proto/client_link/record.h"

enum {
    INTERVAL_US = 100000, /* a player steers by the gem, so it is fresher than a summary */
    LEAST_STEPS = 3       /* a change of under about 1% would not show */
};

/* Full dark and full light are always sent, since a game may draw them differently. */
static bool is_news(int sent, int now)
{
    bool is_extreme = now == 0 || now == RECORD_LIGHT_STEPS;
    return abs(now - sent) >= (is_extreme ? 1 : LEAST_STEPS);
}

void light_gem_update(struct light_gem *gem, const struct world_view *world_view, uint64_t entity,
                      struct delivery *delivery)
{
    uint32_t slot = entity ? world_view_find(world_view, entity) : NO_INDEX;
    if (slot == NO_INDEX) {
        if (delivery->has_light)
            delivery_put_light(delivery, false, 0);
        return;
    }
    int64_t time_us = world_view_time_us(world_view);
    if (delivery->has_light && time_us < gem->due_us)
        return;
    int steps = (int)(world_view_light(world_view, slot) * RECORD_LIGHT_STEPS + 0.5);
    if (!delivery->has_light || is_news(delivery->light, steps))
        delivery_put_light(delivery, true, (uint8_t)steps);
    gem->due_us = time_us + INTERVAL_US;
}
