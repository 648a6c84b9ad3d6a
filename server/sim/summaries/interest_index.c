#include "sim/summaries/interest_index.h"

static void forget_frame(struct interest_index *index)
{
    array_for(entry, &index->entries)
        shared_summary_release(entry->summary);
    index->groups.count = index->observers.count = index->beliefs.count = 0;
    index->entries.count = index->disclosed.count = index->filings.count = 0;
    index->everyone = NO_INDEX;
    id_map_clear(&index->by_target);
    id_map_clear(&index->by_team);
}

/* False if there is no room for it. */
static bool note_interval(struct interest_index *index, int64_t interval_us)
{
    for (size_t i = 0; i < index->interval_count; i++)
        if (index->intervals_us[i] == interval_us)
            return true;
    if (index->interval_count == CROWD_INTERVALS)
        return false;
    index->intervals_us[index->interval_count++] = interval_us;
    return true;
}

void interest_index_begin(struct interest_index *index, const struct world_view *world_view)
{
    forget_frame(index);
    index->interval_count = 0;
    size_t replicating = 0;
    bool intervals_fit = true;
    uint32_t slots = world_view_slot_count(world_view);
    for (uint32_t slot = 0; slot < slots && intervals_fit; slot++) {
        const struct replication_settings *settings = world_view_replication(world_view, slot);
        if (settings && settings->enabled) {
            replicating++;
            intervals_fit = note_interval(index, settings->interval_us);
        }
    }
    index->crowded = intervals_fit && replicating > CROWD_OBSERVERS;
}

static uint32_t add_group(struct interest_index *index, uint64_t key)
{
    array_push(&index->groups, (struct interest_group){.key = key, .last_observer = NO_INDEX});
    return (uint32_t)index->groups.count - 1;
}

uint32_t interest_index_want(struct interest_index *index, enum disclosure disclosure, uint64_t key)
{
    if (disclosure == DISCLOSURE_ALL) {
        if (index->everyone == NO_INDEX)
            index->everyone = add_group(index, key);
        return index->everyone;
    }
    struct id_map *map = disclosure == DISCLOSURE_TEAM ? &index->by_team : &index->by_target;
    uint32_t group = id_map_find(map, key);
    if (group == NO_INDEX) {
        group = add_group(index, key);
        id_map_put(map, key, group);
    }
    return group;
}

static int by_id(const void *a, const void *b)
{
    const struct interest_index_observer *first = a;
    const struct interest_index_observer *second = b;
    return ORDER(first->view.entity.id, second->view.entity.id);
}

/* They are sorted by id and not by slot, since slots depend on what else has come and gone. */
static void list_observers(struct interest_index *index, const struct world_view *world_view)
{
    bool sorted = true;
    uint64_t last_id = 0;
    uint32_t slots = world_view_slot_count(world_view);
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct observer_view view;
        if (!world_view_observer(world_view, slot, &view) || !view.replication->enabled)
            continue;
        array_push(&index->observers, (struct interest_index_observer){view, slot});
        sorted &= view.entity.id > last_id;
        last_id = view.entity.id;
    }
    if (!sorted)
        array_sort(&index->observers, by_id);
}

static uint32_t group_in(const struct id_map *map, uint64_t key)
{
    return key != 0 && map->count > 0 ? id_map_find(map, key) : NO_INDEX;
}

static const bool *list_wanted_targets(struct interest_index *index,
                                       const struct world_view *world_view)
{
    memset(index->wanted.items, 0, world_view_slot_count(world_view));
    array_for(group, &index->groups) {
        uint32_t slot = world_view_find(world_view, group->key);
        if (slot != NO_INDEX)
            index->wanted.items[slot] = true;
    }
    return index->wanted.items;
}

/* Which entities some group is about, so that beliefs about the others are never read. */
static const bool *list_wanted(struct interest_index *index, const struct world_view *world_view)
{
    uint32_t slots = world_view_slot_count(world_view);
    array_reserve(&index->wanted, slots);
    if (index->by_team.count == 0)
        return list_wanted_targets(index, world_view);
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct entity_view entity;
        index->wanted.items[slot] = world_view_entity(world_view, slot, &entity) &&
                                    (group_in(&index->by_target, entity.id) != NO_INDEX ||
                                     group_in(&index->by_team, entity.team) != NO_INDEX);
    }
    return index->wanted.items;
}

static void file(struct interest_index *index, struct interest_filing filing)
{
    if (filing.group == NO_INDEX)
        return;
    struct interest_group *group = &index->groups.items[filing.group];
    group->count += group->last_observer != filing.observer;
    group->belief_count += filing.belief != NO_INDEX;
    group->last_observer = filing.observer;
    array_push(&index->filings, filing);
}

static void file_beliefs(struct interest_index *index, const struct world_view *world_view,
                         uint32_t place, const bool *wanted)
{
    const struct interest_index_observer *observer = &index->observers.items[place];
    const struct replication_settings *settings = observer->view.replication;
    file(index, (struct interest_filing){index->everyone, place, NO_INDEX});
    if (observer->view.belief_count == 0)
        return;
    world_view_beliefs_about(world_view, observer->slot, summary_states(settings), wanted,
                             &index->scratch);
    array_for(belief, &index->scratch) {
        if (!summary_admits(settings, belief))
            continue;
        const uint32_t groups[] = {index->everyone, group_in(&index->by_target, belief->target),
                                   group_in(&index->by_team, belief->team)};
        for (size_t i = 0; i < COUNT_OF(groups); i++)
            file(index, (struct interest_filing){groups[i], place, (uint32_t)index->beliefs.count});
        array_push(&index->beliefs, *belief);
    }
}

/* Gives each group its ranges of the shared arrays, and empties it for sort_filings to fill. */
static void lay_out_groups(struct interest_index *index)
{
    uint32_t entries = 0;
    uint32_t disclosed = 0;
    array_for(group, &index->groups) {
        struct interest_group counted = *group;
        *group = (struct interest_group){.key = counted.key,
                                         .first = entries,
                                         .min = {INFINITY, INFINITY, INFINITY},
                                         .max = {-INFINITY, -INFINITY, -INFINITY},
                                         .next_disclosed = disclosed,
                                         .last_observer = NO_INDEX};
        entries += counted.count;
        disclosed += counted.belief_count;
    }
    array_extend(&index->entries, entries);
    array_reserve(&index->disclosed, disclosed);
    index->disclosed.count = disclosed;
}

static void extend_box(struct interest_group *group, struct vec3 at)
{
    group->min = (struct vec3){lesser(group->min.x, at.x), lesser(group->min.y, at.y),
                               lesser(group->min.z, at.z)};
    group->max = (struct vec3){greater(group->max.x, at.x), greater(group->max.y, at.y),
                               greater(group->max.z, at.z)};
}

static void sort_filings(struct interest_index *index)
{
    array_for(filing, &index->filings) {
        struct interest_group *group = &index->groups.items[filing->group];
        if (group->last_observer != filing->observer)
            index->entries.items[group->first + group->count++] = (struct interest_entry){
                &index->observers.items[filing->observer].view, group->next_disclosed};
        group->last_observer = filing->observer;
        if (filing->belief == NO_INDEX)
            continue;
        index->entries.items[group->first + group->count - 1].count++;
        index->disclosed.items[group->next_disclosed++] = filing->belief;
        extend_box(group, index->beliefs.items[filing->belief].position);
    }
}

void interest_index_fill(struct interest_index *index, const struct world_view *world_view)
{
    if (index->groups.count == 0)
        return;
    list_observers(index, world_view);
    const bool *wanted = index->everyone == NO_INDEX ? list_wanted(index, world_view) : NULL;
    for (uint32_t place = 0; place < index->observers.count; place++)
        file_beliefs(index, world_view, place, wanted);
    lay_out_groups(index);
    sort_filings(index);
}

double interest_group_reach_m(const struct interest_group *group, struct vec3 viewpoint)
{
    if (!is_set(viewpoint.x) || group->min.x > group->max.x)
        return 0;
    struct vec3 below = vec3_sub(viewpoint, group->min);
    struct vec3 above = vec3_sub(group->max, viewpoint);
    return vec3_length((struct vec3){greater(below.x, above.x), greater(below.y, above.y),
                                     greater(below.z, above.z)});
}

/* A viewpoint only ever removes beliefs. If it removes none of the best, they are still the best.
 */
struct shared_summary *interest_index_summary(const struct interest_index *index,
                                              struct interest_entry *entry, struct vec3 viewpoint,
                                              double reach_m, struct summary *own)
{
    const uint32_t *disclosed = index->disclosed.items + entry->first;
    if (!entry->summary) {
        summary_make(own, entry->observer, index->beliefs.items, disclosed, entry->count,
                     (struct vec3){NAN, NAN, NAN});
        entry->summary = shared_summary_create(own);
    }
    const struct replication_settings *settings = entry->observer->replication;
    if (reach_m < settings->relevance_range_m ||
        summary_is_relevant(&entry->summary->summary, settings, viewpoint))
        return entry->summary;
    summary_make(own, entry->observer, index->beliefs.items, disclosed, entry->count, viewpoint);
    return NULL;
}

void interest_index_free(struct interest_index *index)
{
    forget_frame(index);
    array_free(&index->groups);
    array_free(&index->observers);
    array_free(&index->beliefs);
    array_free(&index->scratch);
    array_free(&index->entries);
    array_free(&index->disclosed);
    array_free(&index->filings);
    array_free(&index->wanted);
    id_map_free(&index->by_target);
    id_map_free(&index->by_team);
}
