/* Sight from an eye to its targets' points. look_portable.c and look_avx2.c each compile this.
 *
 * A look first tries its memo: what blocked these lines last time usually still does. If the lines
 * were open, the memo lists every facet in a corridor round where both ends were heading, and while
 * they stay inside it that list stands in for the mesh. Only then are trees walked. */
#pragma once

#include "sim/geometry/visit.h"

enum {
    USUAL_POINTS = 3 /* the loops over points are also compiled for just this many */
};

/* `memo` may be NULL. */
LANES_FUNCTION static void look_at(struct look *look, struct sight_target *target,
                                   struct memo *memo)
{
    look->filter.owners[1] = target->body->owners[0];
    look->filter.owners[2] = target->body->owners[1];
    look->body = target->body;
    look->memo = memo;
    look->open = (1U << target->body->count) - 1;
    look->tinted = look->fan.count = 0;
    look->memo_covers = look->memo_met = false;
    if (memo && target->body->count == USUAL_POINTS)
        recall(look, USUAL_POINTS);
    else if (memo)
        recall(look, target->body->count);
    if (memo && look->open && (memo->generation == 0 || memo->state == MEMO_BLOCKED))
        borrow_wall(look);
    const struct scene *scene = look->scene;
    if (look->open && !(look->memo_covers && scene->sole_mesh)) {
        if (scene->sole_slot != NO_INDEX)
            visit_shape(look, scene->sole_slot);
        else
            visit_forest(look);
        if (memo && look->open && !look->memo_met)
            memo->generation = 0;
    }
    target->open = (uint8_t)look->open;
    target->tinted = (uint8_t)(look->open & look->tinted);
}

/* Whether the memo's first facet hides the whole target, whoever owns what. */
LANES_INLINE bool is_walled_off(struct look *look, const struct memo *memo,
                                const struct sight_body *body, unsigned count)
{
    const struct view *view = &look->view;
    if (!view_memo(look, memo))
        return false;
    if (__builtin_expect(!view->is_wall, 0) &&
        !(view->slot->shape.owner == 0 &&
          filter_takes_shape(&look->filter, view->slot, memo->slot) &&
          facet_hides(look, memo->facets[0])))
        return false;
    struct fan fan;
    fan_place(&fan, view, &look->eye, body, count);
    struct facet_planes planes = facet_load(view->mesh, memo->facets[0]);
    return fan_all_hit(&fan, view, &planes, count);
}

/* The same wall as last time hides most targets. They go first, in a loop of their own, of which
 * the CPU can run several turns at once. Leaves the others in `places`, and keeps these memos. */
LANES_FUNCTION static size_t keep_walled_off(struct look *look, const struct eye_cache *old,
                                             struct sight_scratch *scratch,
                                             const struct sight_target *targets, size_t count)
{
    size_t size = 0;
    for (uint32_t place = 0, end = old->blocked_size; place < end; place += SHORT_MEMO_SIZE) {
        const struct memo *memo = memo_at(old, place);
        size_t index = scratch->targets[memo->key % MEMO_KEYS];
        if (index >= count || targets[index].body->key != memo->key)
            continue;
        const struct sight_body *body = targets[index].body;
        bool walled = body->count == USUAL_POINTS ? is_walled_off(look, memo, body, USUAL_POINTS)
                                                  : is_walled_off(look, memo, body, body->count);
        memcpy((char *)scratch->memos + size, memo, SHORT_MEMO_SIZE);
        size += walled ? SHORT_MEMO_SIZE : 0;
        scratch->places[index] = walled ? PLACE_SETTLED : place;
    }
    for (uint32_t place = old->blocked_size; place < old->size; place += sizeof(struct memo)) {
        size_t index = scratch->targets[memo_at(old, place)->key % MEMO_KEYS];
        if (index < count && targets[index].body->key == memo_at(old, place)->key)
            scratch->places[index] = place;
    }
    return size;
}

LANES_INLINE void look_with_memos(struct look *look, struct eye_cache **cache,
                                  struct sight_scratch *scratch, struct sight_target *targets,
                                  size_t count)
{
    const struct eye_cache *old = *cache;
    for (size_t i = 0; i < count; i++) {
        scratch->targets[targets[i].body->key % MEMO_KEYS] = (uint16_t)i;
        scratch->places[i] = NO_INDEX;
        targets[i].open = targets[i].tinted = 0;
    }
    size_t size = old ? keep_walled_off(look, old, scratch, targets, count) : 0;
    size_t unsettled = 0, open = 0;
    for (size_t i = 0; i < count; i++) {
        scratch->unsettled[unsettled] = (uint16_t)i;
        unsettled += scratch->places[i] != PLACE_SETTLED;
    }
    for (size_t i = 0; i < unsettled; i++) {
        struct sight_target *target = &targets[scratch->unsettled[i]];
        struct memo *memo = &scratch->open_memos[open];
        uint32_t place = scratch->places[scratch->unsettled[i]];
        if (old && place != NO_INDEX)
            *memo = *memo_at(old, place);
        else
            memo->generation = 0;
        memo->key = target->body->key;
        look->walls = (const char *)scratch->memos;
        look->walls_size = size;
        look_at(look, target, memo);
        memcpy((char *)scratch->memos + size, memo, SHORT_MEMO_SIZE);
        bool known = memo->generation != 0, blocked = memo->state == MEMO_BLOCKED;
        size += known & blocked ? SHORT_MEMO_SIZE : 0;
        open += known & !blocked;
    }
    if (old || size + open > 0)
        eye_cache_store(cache, scratch->memos, size, scratch->open_memos, open);
}

LANES_INLINE void look_at_all(const struct scene *scene, struct eye_cache **cache,
                              struct sight_scratch *scratch, struct vec3 eye,
                              struct sight_target *targets, size_t count,
                              const struct ray_filter *filter)
{
    struct look look;
    look.scene = scene;
    look.filter = *filter;
    look.eye = eye;
    look.view.is_wall = false;
    look.view.slot_index = look.view.generation = look.view.instance = NO_INDEX;
    size_t remembered = !cache ? 0 : count < EYE_CACHE_MEMOS ? count : EYE_CACHE_MEMOS;
    if (cache)
        look_with_memos(&look, cache, scratch, targets, remembered);
    for (size_t i = remembered; i < count; i++)
        look_at(&look, &targets[i], NULL);
}
