/* Sorts evidence that has no source into places, so that two noises far apart are two beliefs. All
 * of them are about target 0, and so come last in the mind, the oldest first. */
#include "sim/beliefs/mind.h"

struct place_search {
    size_t nearest, strongest, weakest, count;
    unsigned used; /* a bit for each place number */
};

static struct place_search search_places(const struct mind *mind, size_t first,
                                         struct vec3 position, int64_t time_us)
{
    struct place_search found = {first, first, first, mind->beliefs.count - first};
    const struct belief *beliefs = mind->beliefs.items;
    for (size_t i = first; i < mind->beliefs.count; i++) {
        double confidence = mind_confidence(mind, i, time_us);
        if (vec3_distance(beliefs[i].position, position) <
            vec3_distance(beliefs[found.nearest].position, position))
            found.nearest = i;
        if (confidence > mind_confidence(mind, found.strongest, time_us))
            found.strongest = i;
        if (confidence < mind_confidence(mind, found.weakest, time_us))
            found.weakest = i;
        found.used |= 1U << beliefs[i].place;
    }
    return found;
}

bool mind_choose_place(struct mind *mind, struct evidence_subject *subject, struct vec3 position,
                       double confidence, int64_t time_us, struct event_outbox *outbox)
{
    double radius_m = mind->settings->place_radius_m;
    uint32_t first = mind_find(mind, NOBODY);
    subject->place = radius_m > 0;
    if (first == NO_INDEX)
        return true;
    struct place_search found = search_places(mind, first, position, time_us);
    const struct belief *chosen =
        &mind->beliefs.items[is_set(position.x) ? found.nearest : found.strongest];
    if (radius_m == 0 || !(vec3_distance(chosen->position, position) > radius_m)) {
        subject->place = chosen->place;
    } else if (found.count < PLACES_MAX) {
        subject->place = (uint8_t)__builtin_ctz(~(found.used | 1));
    } else if (confidence > mind_confidence(mind, found.weakest, time_us)) {
        subject->place = mind->beliefs.items[found.weakest].place;
        mind_evict(mind, found.weakest, time_us, outbox);
    } else {
        return false;
    }
    return true;
}
