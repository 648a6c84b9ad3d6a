#include "sim/summaries/view.h"

#define POSE_TURN_COSINE 0.9993908270190958 /* 2 degrees */

/* What one update of one view shares. */
struct view_pass {
    struct view *view;
    const struct interest_index *interest_index;
    const struct interest_group *interest_group;
    int64_t time_us;
    view_sink sink;
    void *context;
};

void view_prepare(struct view *view, struct interest_index *interest_index,
                  const struct world_view *world_view)
{
    const struct view_terms *terms = &view->terms;
    struct entity_view entity = {.at = {NAN, NAN, NAN}};
    uint32_t slot = terms->entity ? world_view_find(world_view, terms->entity) : NO_INDEX;
    bool present = slot != NO_INDEX && world_view_entity(world_view, slot, &entity);

    view->viewpoint = terms->spectator && is_set(terms->viewpoint.x) ? terms->viewpoint : entity.at;
    if (!present && !(terms->spectator && terms->disclosure == DISCLOSURE_ALL))
        view->interest_group = NO_INDEX;
    else if (terms->disclosure == DISCLOSURE_ALL)
        view->interest_group = interest_index_want(interest_index, DISCLOSURE_ALL, 0);
    else if (terms->disclosure == DISCLOSURE_TEAM && entity.team != 0)
        view->interest_group = interest_index_want(interest_index, DISCLOSURE_TEAM, entity.team);
    else
        view->interest_group = interest_index_want(interest_index, DISCLOSURE_SELF, entity.id);
}

static int by_value(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

enum omission view_admits(const struct view *view, const struct observer_view *observer)
{
    const struct view_terms *terms = &view->terms;
    if (terms->limited && (terms->observer_count == 0 ||
                           !bsearch(&observer->entity.id, terms->observers, terms->observer_count,
                                    sizeof *terms->observers, by_value)))
        return OMISSION_OBSERVER_NOT_GRANTED;
    return summary_observer_in_range(observer, view->viewpoint) ? OMISSION_NONE
                                                                : OMISSION_OBSERVER_RANGE;
}

static bool is_due(int64_t made_us, int64_t interval_us, int64_t time_us)
{
    return made_us < 0 || time_us - made_us >= interval_us;
}

static void store_summary(struct view_entry *entry, const struct summary *summary, int64_t time_us)
{
    struct belief_view *targets = entry->summary.targets;
    if (summary->count > entry->capacity) {
        targets = memory_resize(targets, summary->count, sizeof *targets);
        entry->capacity = summary->count;
    }
    for (size_t i = 0; i < summary->count; i++)
        targets[i] = summary->targets[i];
    entry->summary = *summary;
    entry->summary.targets = targets;
    entry->made_us = time_us;
}

/* Here and below, `interest` is NULL if the client may now know nothing of the observer. */
static bool update_summary(const struct view_pass *pass, struct view_entry *entry,
                           const struct interest_entry *interest)
{
    if (!is_due(entry->made_us, entry->interval_us, pass->time_us))
        return false;
    struct belief_view targets[SUMMARY_TARGETS_MAX];
    struct summary summary = {.targets = targets};
    bool changed = entry->summary.count > 0;
    if (interest && interest->count > 0) {
        const struct replication_settings *settings = interest->observer->replication;
        summary_make(&summary, interest->observer, pass->interest_index->beliefs.items,
                     pass->interest_group->beliefs.items + interest->first, interest->count,
                     pass->view->viewpoint);
        bool repeats =
            !settings->skip_unchanged && summary.count > 0 && pass->time_us > entry->made_us;
        changed = repeats || summary_differs(&entry->summary, &summary, settings);
    }
    if (changed)
        store_summary(entry, &summary, pass->time_us);
    return changed;
}

static bool has_moved(const struct view_pose *pose, const struct observer_view *observer)
{
    return vec3_distance(pose->at, observer->entity.at) > observer->replication->position_delta_m ||
           vec3_dot(pose->facing, observer->entity.facing) < POSE_TURN_COSINE;
}

static bool update_pose(const struct view_pass *pass, struct view_entry *entry,
                        const struct interest_entry *interest)
{
    const struct view_terms *terms = &pass->view->terms;
    if (!interest || !terms->poses || terms->disclosure != DISCLOSURE_ALL) {
        if (!entry->pose)
            return false;
        memory_free(entry->pose);
        entry->pose = NULL;
        return true;
    }
    if (!entry->pose)
        entry->pose = memory_alloc(1, sizeof *entry->pose);
    else if (!is_due(entry->pose->made_us, entry->interval_us, pass->time_us) ||
             !has_moved(entry->pose, interest->observer))
        return false;
    const struct entity_view *entity = &interest->observer->entity;
    *entry->pose = (struct view_pose){pass->time_us, entity->at, entity->facing};
    return true;
}

/* Returns whether the entry is still needed. An empty one is, until its interval has passed, since
 * it throttles the next summary. */
static bool update_entry(const struct view_pass *pass, struct view_entry *entry,
                         const struct interest_entry *interest)
{
    if (interest) {
        entry->interval_us = interest->observer->replication->interval_us;
        if (view_admits(pass->view, interest->observer) != OMISSION_NONE)
            interest = NULL;
    }
    bool changed = update_summary(pass, entry, interest);
    changed |= update_pose(pass, entry, interest);
    if (changed)
        pass->sink(pass->context, entry);
    if (entry->summary.count > 0 || entry->pose ||
        !is_due(entry->made_us, entry->interval_us, pass->time_us))
        return true;
    memory_free(entry->summary.targets);
    return false;
}

/* The view's entries and the group's are both in order of observer, so one merge pairs them. */
void view_update(struct view *view, const struct interest_index *interest_index, int64_t time_us,
                 view_sink sink, void *context)
{
    const struct interest_group *interest_group =
        view->interest_group == NO_INDEX
            ? NULL
            : &interest_index->interest_groups.items[view->interest_group];
    const struct view_pass pass = {view, interest_index, interest_group, time_us, sink, context};
    size_t entries = interest_group ? interest_group->entries.count : 0;
    for (size_t kept = 0, next = 0; kept < view->entries.count || next < entries;) {
        const struct interest_entry *interest =
            next < entries ? &interest_group->entries.items[next] : NULL;
        struct view_entry *entry = kept < view->entries.count ? &view->entries.items[kept] : NULL;
        if (interest && (!entry || interest->observer->entity.id < entry->observer)) {
            struct view_entry fresh = {.observer = interest->observer->entity.id, .made_us = -1};
            if (update_entry(&pass, &fresh, interest)) {
                *array_insert(&view->entries, kept) = fresh;
                kept++;
            }
            next++;
        } else if (entry) {
            bool paired = interest && interest->observer->entity.id == entry->observer;
            next += paired;
            if (update_entry(&pass, entry, paired ? interest : NULL))
                kept++;
            else
                array_remove(&view->entries, kept);
        }
    }
}

void view_reset(struct view *view)
{
    array_for(entry, &view->entries) {
        memory_free(entry->summary.targets);
        memory_free(entry->pose);
    }
    array_free(&view->entries);
}
