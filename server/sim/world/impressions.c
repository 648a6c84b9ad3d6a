#include "sim/world/impressions.h"

static uint64_t key_of(uint32_t observer, uint32_t target)
{
    return ((uint64_t)observer + 1) << 32 | target;
}

struct impression *impression_find(const struct impressions *impressions, uint32_t observer,
                                   uint32_t target)
{
    uint32_t index = id_map_find(&impressions->indices, key_of(observer, target));
    return index == NO_INDEX ? NULL : &impressions->all.items[index];
}

void impression_put(struct impressions *impressions, struct impression impression)
{
    struct impression *old = impression_find(impressions, impression.observer, impression.target);
    if (old) {
        *old = impression;
        return;
    }
    id_map_put(&impressions->indices, key_of(impression.observer, impression.target),
               (uint32_t)impressions->all.count);
    array_push(&impressions->all, impression);
}

void impression_remove(struct impressions *impressions, size_t index)
{
    struct impression *place = &impressions->all.items[index], gone = *place;
    *place = impressions->all.items[--impressions->all.count];
    id_map_put(&impressions->indices, key_of(place->observer, place->target), (uint32_t)index);
    id_map_remove(&impressions->indices, key_of(gone.observer, gone.target));
}

void impressions_free(struct impressions *impressions)
{
    array_free(&impressions->all);
    array_free(&impressions->changes);
    id_map_free(&impressions->indices);
}
