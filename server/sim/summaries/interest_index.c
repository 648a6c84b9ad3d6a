#include "sim/summaries/interest_index.h"

static void clear_map(struct id_map *map)
{
    if (map->count > 0)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

static uint32_t add_interest_group(struct interest_index *interest_index)
{
    array_extend(&interest_index->interest_groups, interest_index->group_count + 1);
    struct interest_group *interest_group =
        &interest_index->interest_groups.items[interest_index->group_count];
    interest_group->entries.count = 0;
    interest_group->beliefs.count = 0;
    return interest_index->group_count++;
}

void interest_index_begin(struct interest_index *interest_index)
{
    interest_index->observers.count = 0;
    interest_index->beliefs.count = 0;
    interest_index->group_count = 0;
    /* The group of everyone always has index 0, so that it reuses its large arrays in every frame.
     */
    add_interest_group(interest_index);
    interest_index->everyone = NO_INDEX;
    clear_map(&interest_index->by_target);
    clear_map(&interest_index->by_team);
}

uint32_t interest_index_want(struct interest_index *interest_index, enum disclosure disclosure,
                             uint64_t key)
{
    if (disclosure == DISCLOSURE_ALL) {
        interest_index->everyone = 0;
        return interest_index->everyone;
    }
    struct id_map *map =
        disclosure == DISCLOSURE_TEAM ? &interest_index->by_team : &interest_index->by_target;
    uint32_t index = id_map_find(map, key);
    if (index == NO_INDEX) {
        index = add_interest_group(interest_index);
        id_map_put(map, key, index);
    }
    return index;
}

static int by_id(const void *a, const void *b)
{
    const struct interest_index_observer *first = a;
    const struct interest_index_observer *second = b;
    return ORDER(first->view.entity.id, second->view.entity.id);
}

/* By id and not by slot, since slots depend on what else has come and gone. */
static void list_observers(struct interest_index *interest_index,
                           const struct world_view *world_view)
{
    bool sorted = true;
    uint64_t last_id = 0;
    uint32_t slots = world_view_slot_count(world_view);
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct observer_view view;
        if (!world_view_observer(world_view, slot, &view) || !view.replication->enabled)
            continue;
        array_push(&interest_index->observers, (struct interest_index_observer){view, slot});
        sorted &= view.entity.id > last_id;
        last_id = view.entity.id;
    }
    if (!sorted)
        array_sort(&interest_index->observers, by_id);
}

static struct interest_entry *entry_of(struct interest_group *interest_group,
                                       const struct observer_view *observer)
{
    size_t count = interest_group->entries.count;
    if (count == 0 || interest_group->entries.items[count - 1].observer != observer)
        array_push(&interest_group->entries,
                   (struct interest_entry){observer, (uint32_t)interest_group->beliefs.count, 0});
    return &interest_group->entries.items[interest_group->entries.count - 1];
}

static void file_belief(struct interest_index *interest_index, const struct observer_view *observer,
                        const struct belief_view *belief)
{
    const uint32_t interest_groups[] = {
        interest_index->everyone,
        belief->target ? id_map_find(&interest_index->by_target, belief->target) : NO_INDEX,
        belief->team ? id_map_find(&interest_index->by_team, belief->team) : NO_INDEX,
    };
    bool wanted = false;
    for (size_t i = 0; i < COUNT_OF(interest_groups); i++) {
        if (interest_groups[i] == NO_INDEX)
            continue;
        struct interest_group *interest_group =
            &interest_index->interest_groups.items[interest_groups[i]];
        entry_of(interest_group, observer)->count++;
        array_push(&interest_group->beliefs, (uint32_t)interest_index->beliefs.count);
        wanted = true;
    }
    if (wanted)
        array_push(&interest_index->beliefs, *belief);
}

void interest_index_fill(struct interest_index *interest_index, const struct world_view *world_view)
{
    if (interest_index->group_count == 1 && interest_index->everyone == NO_INDEX)
        return;
    list_observers(interest_index, world_view);
    array_for(observer, &interest_index->observers) {
        if (interest_index->everyone != NO_INDEX)
            entry_of(&interest_index->interest_groups.items[interest_index->everyone],
                     &observer->view);
        if (observer->view.belief_count == 0)
            continue;
        world_view_beliefs(world_view, observer->slot, SUMMARY_STATES, &interest_index->scratch);
        array_for(belief, &interest_index->scratch)
            file_belief(interest_index, &observer->view, belief);
    }
}

void interest_index_free(struct interest_index *interest_index)
{
    array_for(interest_group, &interest_index->interest_groups) {
        array_free(&interest_group->entries);
        array_free(&interest_group->beliefs);
    }
    array_free(&interest_index->interest_groups);
    array_free(&interest_index->observers);
    array_free(&interest_index->beliefs);
    array_free(&interest_index->scratch);
    id_map_free(&interest_index->by_target);
    id_map_free(&interest_index->by_team);
}
