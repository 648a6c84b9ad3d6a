#include "replay/changes.h"

#include <inttypes.h>

enum {
    PAIRS_SHOWN = 50
};

/* A detection lasts while a belief is `detected` or `tracked`. */
struct detections {
    size_t count, last_frame; /* frames count from 1 */
    int64_t first_us, total_us;
};

struct pair {
    uint64_t observer, target;
    const char *observer_name, *target_name;
    struct detections runs[2];
};

enum change {
    CHANGE_GAINED,
    CHANGE_LOST,
    CHANGE_EARLIER,
    CHANGE_LATER,
    CHANGE_DURATION,
    CHANGE_NONE
};

static const char *name_of(struct changes *changes, const struct world_view *world_view,
                           uint64_t id)
{
    struct entity_view entity;
    uint32_t slot = world_view_find(world_view, id);
    if (slot != NO_INDEX && world_view_entity(world_view, slot, &entity) && entity.name[0])
        return arena_format(&changes->names, "%s #%" PRIu64, entity.name, id);
    return arena_format(&changes->names, "#%" PRIu64, id);
}

static struct pair *find_pair(struct changes *changes, const struct world_view *world_view,
                              uint64_t observer, uint64_t target)
{
    uint64_t key = id_mix(id_mix(observer) + target) | 1;
    for (uint32_t index; (index = id_map_find(&changes->pair_by_key, key)) != NO_INDEX; key += 2) {
        struct pair *pair = &changes->pairs.items[index];
        if (pair->observer == observer && pair->target == target)
            return pair;
    }
    id_map_put(&changes->pair_by_key, key, (uint32_t)changes->pairs.count);
    struct pair *pair = array_add(&changes->pairs);
    *pair = (struct pair){observer, target, name_of(changes, world_view, observer),
                          name_of(changes, world_view, target)};
    return pair;
}

void changes_note(struct changes *changes, enum run run, const struct sim *sim)
{
    const struct world_view *world_view = sim_world_view(sim);
    size_t frame = ++changes->runs[run].frames;
    int64_t time_us = world_view_time_us(world_view),
            step_us = time_us - changes->runs[run].time_us;
    changes->runs[run].time_us = time_us;
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view); slot++) {
        struct observer_view observer;
        if (!world_view_observer(world_view, slot, &observer))
            continue;
        world_view_beliefs(world_view, slot, STATE_BIT(STATE_DETECTED) | STATE_BIT(STATE_TRACKED),
                           &changes->beliefs);
        array_for(belief, &changes->beliefs) {
            struct detections *seen =
                &find_pair(changes, world_view, observer.entity.id, belief->target)->runs[run];
            if (seen->count == 0)
                seen->first_us = time_us;
            if (seen->count == 0 || seen->last_frame + 1 != frame)
                seen->count++;
            else if (step_us > 0 && seen->total_us < TIME_LIMIT_US)
                seen->total_us += step_us;
            seen->last_frame = frame;
        }
    }
}

static enum change change_of(const struct pair *pair)
{
    const struct detections *was = &pair->runs[RUN_RECORDED], *now = &pair->runs[RUN_CHANGED];
    if (was->count == 0 || now->count == 0)
        return was->count == 0 ? CHANGE_GAINED : CHANGE_LOST;
    if (was->first_us != now->first_us)
        return now->first_us < was->first_us ? CHANGE_EARLIER : CHANGE_LATER;
    return was->count != now->count || was->total_us != now->total_us ? CHANGE_DURATION
                                                                      : CHANGE_NONE;
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    if (change_of(a) != change_of(b))
        return ORDER(change_of(a), change_of(b));
    return a->observer != b->observer ? ORDER(a->observer, b->observer)
                                      : ORDER(a->target, b->target);
}

static void print_detections(const struct detections *seen, FILE *out)
{
    if (seen->count == 0)
        fputs("never", out);
    else
        fprintf(out, "at %.2f s (%zu time%s, %.2f s in all)", (double)seen->first_us / 1e6,
                seen->count, seen->count == 1 ? "" : "s", (double)seen->total_us / 1e6);
}

void changes_print(struct changes *changes, FILE *out)
{
    static const char *const names[] = {"gained", "lost", "earlier", "later", "duration", "none"};
    size_t counts[CHANGE_NONE + 1] = {0};
    array_sort(&changes->pairs, compare_pairs);
    array_for(pair, &changes->pairs)
        counts[change_of(pair)]++;
    fprintf(out,
            "Detections changed: %zu gained, %zu lost, %zu earlier, %zu later, %zu in duration "
            "only; %zu unchanged\n",
            counts[CHANGE_GAINED], counts[CHANGE_LOST], counts[CHANGE_EARLIER],
            counts[CHANGE_LATER], counts[CHANGE_DURATION], counts[CHANGE_NONE]);
    size_t changed = changes->pairs.count - counts[CHANGE_NONE];
    for (size_t i = 0; i < changed && i < PAIRS_SHOWN; i++) {
        const struct pair *pair = &changes->pairs.items[i];
        fprintf(out, "  %-8s  %s detects %s: was ", names[change_of(pair)], pair->observer_name,
                pair->target_name);
        print_detections(&pair->runs[RUN_RECORDED], out);
        fputs(", now ", out);
        print_detections(&pair->runs[RUN_CHANGED], out);
        fputc('\n', out);
    }
    if (changed > PAIRS_SHOWN)
        fprintf(out, "  and %zu more\n", changed - PAIRS_SHOWN);
}

void changes_free(struct changes *changes)
{
    array_free(&changes->pairs);
    id_map_free(&changes->pair_by_key);
    array_free(&changes->beliefs);
    arena_free(&changes->names);
}
