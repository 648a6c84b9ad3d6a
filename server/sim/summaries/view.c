#include "sim/summaries/view.h"

#define POSE_TURN_COSINE 0.9993908270190958 /* 2 degrees */

enum {
    LOOK_AHEAD =
        8 /* summaries lie all over the heap, so they are fetched this many entries early */
};

typedef ARRAY(struct view_entry) view_entry_array;

/* What one update of one view shares. */
struct view_pass {
    struct view *view;
    const struct interest_index *index;
    int64_t time_us;
    view_sink sink;
    void *context;
    double reach_m; /* of its group from its viewpoint */
};

static bool is_due(int64_t made_us, int64_t interval_us, int64_t time_us)
{
    return made_us < 0 || time_us - made_us >= interval_us;
}

/* --- Batches --- */

static const struct view_batch *find_batch(const struct view *view, int64_t interval_us)
{
    array_for(batch, &view->batches)
        if (batch->interval_us == interval_us)
            return batch;
    return NULL;
}

/* Whether observers of this interval must wait for the next batch. */
static bool is_held(const struct view *view, int64_t interval_us, int64_t time_us)
{
    const struct view_batch *batch = find_batch(view, interval_us);
    return batch && batch->sent_us < time_us;
}

static void note_sent(const struct view_pass *pass, int64_t interval_us)
{
    if (pass->index->crowded && !find_batch(pass->view, interval_us))
        array_push(&pass->view->batches, (struct view_batch){interval_us, pass->time_us});
}

/* Ends the batches whose intervals are over. Gives whether the view can skip this frame: every
 * observer is still held, and no interval has come or gone since the last frame. */
static bool advance_batches(struct view *view, const struct interest_index *index, int64_t time_us)
{
    size_t before = view->batches.count;
    array_keep(&view->batches, batch,
               index->crowded && !is_due(batch->sent_us, batch->interval_us, time_us));
    bool rests = before > 0 && view->batches.count == before;
    uint64_t intervals_hash = 0;
    for (size_t i = 0; i < index->interval_count; i++) {
        rests = rests && is_held(view, index->intervals_us[i], time_us);
        intervals_hash += id_mix((uint64_t)index->intervals_us[i] + 1);
    }
    rests = rests && intervals_hash == view->intervals_hash && view->terms.poses == view->had_poses;
    view->intervals_hash = intervals_hash;
    view->had_poses = view->terms.poses;
    return rests;
}

/* --- Before the index is filled --- */

static uint32_t want_group(const struct view_terms *terms, const struct entity_view *entity,
                           struct interest_index *index)
{
    if (entity->id == 0 && !(terms->spectator && terms->disclosure == DISCLOSURE_ALL))
        return NO_INDEX;
    if (terms->disclosure == DISCLOSURE_ALL)
        return interest_index_want(index, DISCLOSURE_ALL, 0);
    if (terms->disclosure == DISCLOSURE_TEAM && entity->team != 0)
        return interest_index_want(index, DISCLOSURE_TEAM, entity->team);
    return interest_index_want(index, DISCLOSURE_SELF, entity->id);
}

void view_prepare(struct view *view, struct interest_index *index,
                  const struct world_view *world_view)
{
    view->rests = advance_batches(view, index, world_view_time_us(world_view));
    if (view->rests)
        return;
    const struct view_terms *terms = &view->terms;
    struct entity_view entity = {.at = {NAN, NAN, NAN}};
    uint32_t slot = terms->entity ? world_view_find(world_view, terms->entity) : NO_INDEX;
    if (slot != NO_INDEX)
        world_view_entity(world_view, slot, &entity);
    view->viewpoint = terms->spectator && is_set(terms->viewpoint.x) ? terms->viewpoint : entity.at;
    view->interest_group = want_group(terms, &entity, index);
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

/* --- One observer. `interest` is NULL if the client may now know nothing of it. --- */

/* Takes over a reference to `summary`, which is NULL for an empty one. */
static void store_summary(struct view_entry *entry, struct shared_summary *summary, int64_t time_us)
{
    shared_summary_release(entry->sent);
    entry->sent = summary;
    entry->made_us = time_us;
}

/* Clients of one group were mostly sent the same summary last, so one comparison serves them all.
 */
static bool differs_from_shared(const struct view_entry *entry, struct interest_entry *interest)
{
    if (!entry->sent)
        return true;
    if (interest->compared != entry->sent) {
        interest->compared = entry->sent;
        interest->differs = summary_differs(&entry->sent->summary, &interest->summary->summary,
                                            interest->observer->replication);
    }
    return interest->differs;
}

static bool clear_summary(struct view_entry *entry, int64_t time_us)
{
    if (!entry->sent)
        return false;
    store_summary(entry, NULL, time_us);
    return true;
}

static bool update_summary(const struct view_pass *pass, struct view_entry *entry,
                           struct interest_entry *interest)
{
    if (!is_due(entry->made_us, entry->interval_us, pass->time_us))
        return false;
    if (!interest || interest->count == 0)
        return clear_summary(entry, pass->time_us);
    struct belief_view targets[SUMMARY_TARGETS_MAX];
    struct summary own = {.targets = targets};
    struct shared_summary *shared =
        interest_index_summary(pass->index, interest, pass->view->viewpoint, pass->reach_m, &own);
    if ((shared ? shared->summary.count : own.count) == 0)
        return clear_summary(entry, pass->time_us);

    const struct replication_settings *settings = interest->observer->replication;
    bool repeats = !settings->skip_unchanged && pass->time_us > entry->made_us;
    bool changed = repeats || (shared ? differs_from_shared(entry, interest)
                                      : summary_differs(view_entry_summary(entry), &own, settings));
    if (changed)
        store_summary(entry, shared ? shared_summary_retain(shared) : shared_summary_create(&own),
                      pass->time_us);
    return changed;
}

static bool has_moved(const struct view_pose *pose, const struct observer_view *observer)
{
    return vec3_distance(pose->at, observer->entity.at) > observer->replication->position_delta_m ||
           vec3_dot(pose->facing, observer->entity.facing) < POSE_TURN_COSINE;
}

/* A pose comes and goes at once, even between batches: a spectator may ask during a pause. */
static bool update_pose(const struct view_pass *pass, struct view_entry *entry,
                        const struct interest_entry *interest, bool held)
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
    else if (held || !is_due(entry->pose->made_us, entry->interval_us, pass->time_us) ||
             !has_moved(entry->pose, interest->observer))
        return false;
    const struct entity_view *entity = &interest->observer->entity;
    *entry->pose = (struct view_pose){pass->time_us, entity->at, entity->facing};
    return true;
}

/* Gives whether the entry is still needed. An empty one is, while it holds back the next. */
static bool update_entry(const struct view_pass *pass, struct view_entry *entry,
                         struct interest_entry *interest)
{
    if (interest) {
        entry->interval_us = interest->observer->replication->interval_us;
        if (view_admits(pass->view, interest->observer) != OMISSION_NONE)
            interest = NULL;
    }
    bool held = is_held(pass->view, entry->interval_us, pass->time_us);
    bool changed = !held && update_summary(pass, entry, interest);
    changed |= update_pose(pass, entry, interest, held);
    if (changed) {
        note_sent(pass, entry->interval_us);
        pass->sink(pass->context, entry);
    }
    return entry->sent || entry->pose || !is_due(entry->made_us, entry->interval_us, pass->time_us);
}

/* --- All observers --- */

/* Both arrays are in order of observer. Merging from the end moves each entry once. */
static void merge_entries(struct view *view, const view_entry_array *added)
{
    size_t old = view->entries.count;
    size_t left = added->count;
    array_extend(&view->entries, old + left);
    struct view_entry *entries = view->entries.items;
    for (size_t place = old + left; left > 0;) {
        bool takes_old = old > 0 && entries[old - 1].observer > added->items[left - 1].observer;
        entries[--place] = takes_old ? entries[--old] : added->items[--left];
    }
}

/* The view's entries and the group's are both in order of observer, so one walk pairs them. */
void view_update(struct view *view, struct interest_index *index, int64_t time_us, view_sink sink,
                 void *context)
{
    if (view->rests)
        return;

    const struct interest_group group = view->interest_group == NO_INDEX
                                            ? (struct interest_group){0}
                                            : index->groups.items[view->interest_group];
    const struct view_pass pass = {view, index,   time_us,
                                   sink, context, interest_group_reach_m(&group, view->viewpoint)};
    view_entry_array added = {0};
    size_t kept = 0;
    for (size_t old = 0, next = 0; old < view->entries.count || next < group.count;) {
        struct interest_entry *interest =
            next < group.count ? &index->entries.items[group.first + next] : NULL;
        struct view_entry *entry = old < view->entries.count ? &view->entries.items[old] : NULL;
        if (old + LOOK_AHEAD < view->entries.count)
            __builtin_prefetch(view->entries.items[old + LOOK_AHEAD].sent);
        if (interest && next + LOOK_AHEAD < group.count)
            __builtin_prefetch(interest[LOOK_AHEAD].summary);
        if (interest && (!entry || interest->observer->entity.id < entry->observer)) {
            struct view_entry fresh = {.observer = interest->observer->entity.id, .made_us = -1};
            if (update_entry(&pass, &fresh, interest))
                array_push(&added, fresh);
            next++;
        } else if (entry) {
            bool paired = interest && interest->observer->entity.id == entry->observer;
            if (update_entry(&pass, entry, paired ? interest : NULL))
                view->entries.items[kept++] = *entry;
            next += paired;
            old++;
        }
    }
    view->entries.count = kept;
    merge_entries(view, &added);
    array_free(&added);
}

const struct summary *view_entry_summary(const struct view_entry *entry)
{
    static const struct summary empty;
    return entry->sent ? &entry->sent->summary : &empty;
}

void view_reset(struct view *view)
{
    array_for(entry, &view->entries) {
        shared_summary_release(entry->sent);
        memory_free(entry->pose);
    }
    array_free(&view->entries);
    array_free(&view->batches);
}
