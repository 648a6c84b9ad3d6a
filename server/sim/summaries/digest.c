#include "sim/summaries/digest.h"

static void clear_map(struct id_map *map)
{
    if (map->count > 0)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

static uint32_t add_topic(struct digest *digest)
{
    array_extend(&digest->topics, digest->topic_count + 1);
    struct topic *topic = &digest->topics.items[digest->topic_count];
    topic->mentions.count = 0;
    topic->beliefs.count = 0;
    return digest->topic_count++;
}

void digest_begin(struct digest *digest)
{
    digest->observers.count = 0;
    digest->beliefs.count = 0;
    digest->topic_count = 0;
    /* The first is kept for everyone: in any other place, it would leave its large arrays behind.
     */
    add_topic(digest);
    digest->everyone = NO_INDEX;
    clear_map(&digest->by_target);
    clear_map(&digest->by_team);
}

uint32_t digest_want(struct digest *digest, enum disclosure disclosure, uint64_t key)
{
    if (disclosure == DISCLOSURE_ALL) {
        digest->everyone = 0;
        return digest->everyone;
    }
    struct id_map *map = disclosure == DISCLOSURE_TEAM ? &digest->by_team : &digest->by_target;
    uint32_t index = id_map_find(map, key);
    if (index == NO_INDEX) {
        index = add_topic(digest);
        id_map_put(map, key, index);
    }
    return index;
}

static int by_id(const void *a, const void *b)
{
    const struct digest_observer *first = a;
    const struct digest_observer *second = b;
    return ORDER(first->view.entity.id, second->view.entity.id);
}

/* By id and not by slot, since slots depend on what else has come and gone. */
static void list_observers(struct digest *digest, const struct outlook *outlook)
{
    bool sorted = true;
    uint64_t last_id = 0;
    uint32_t slots = outlook_slot_count(outlook);
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct observer_view view;
        if (!outlook_observer(outlook, slot, &view) || !view.replication->enabled)
            continue;
        array_push(&digest->observers, (struct digest_observer){view, slot});
        sorted &= view.entity.id > last_id;
        last_id = view.entity.id;
    }
    if (!sorted)
        array_sort(&digest->observers, by_id);
}

static struct mention *mention_of(struct topic *topic, const struct observer_view *observer)
{
    size_t count = topic->mentions.count;
    if (count == 0 || topic->mentions.items[count - 1].observer != observer)
        array_push(&topic->mentions, (struct mention){observer, (uint32_t)topic->beliefs.count, 0});
    return &topic->mentions.items[topic->mentions.count - 1];
}

static void file_belief(struct digest *digest, const struct observer_view *observer,
                        const struct belief_view *belief)
{
    const uint32_t topics[] = {
        digest->everyone,
        belief->target ? id_map_find(&digest->by_target, belief->target) : NO_INDEX,
        belief->team ? id_map_find(&digest->by_team, belief->team) : NO_INDEX,
    };
    bool wanted = false;
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (topics[i] == NO_INDEX)
            continue;
        struct topic *topic = &digest->topics.items[topics[i]];
        mention_of(topic, observer)->count++;
        array_push(&topic->beliefs, (uint32_t)digest->beliefs.count);
        wanted = true;
    }
    if (wanted)
        array_push(&digest->beliefs, *belief);
}

void digest_fill(struct digest *digest, const struct outlook *outlook)
{
    if (digest->topic_count == 1 && digest->everyone == NO_INDEX)
        return;
    list_observers(digest, outlook);
    array_for(observer, &digest->observers) {
        if (digest->everyone != NO_INDEX)
            mention_of(&digest->topics.items[digest->everyone], &observer->view);
        if (observer->view.belief_count == 0)
            continue;
        outlook_beliefs(outlook, observer->slot, SUMMARY_STATES, &digest->scratch);
        array_for(belief, &digest->scratch)
            file_belief(digest, &observer->view, belief);
    }
}

void digest_free(struct digest *digest)
{
    array_for(topic, &digest->topics) {
        array_free(&topic->mentions);
        array_free(&topic->beliefs);
    }
    array_free(&digest->topics);
    array_free(&digest->observers);
    array_free(&digest->beliefs);
    array_free(&digest->scratch);
    id_map_free(&digest->by_target);
    id_map_free(&digest->by_team);
}
