/* Sight from an eye to its targets' points. look_portable.c and look_avx2.c each compile this.
 *
 * A look first tries its memo: what blocked these lines last time usually still does. If the lines
 * were open, the memo lists every facet in a corridor round where both ends were heading, and while
 * they stay inside it that list stands in for the mesh. Only then are trees walked. */
#pragma once

#include "sim/geometry/search.h"

LANES_INLINE void look_through(struct look *look, uint32_t slot, uint32_t instance)
{
    struct view *view = &look->view;
    if (view->slot_index != slot || view->instance != instance) {
        view_place(view, look->scene, look->eye, slot, instance);
        look->fan.count = 0;
    }
    if (look->fan.count == 0)
        fan_place(&look->fan, view, &look->eye, look->target);
}

LANES_INLINE bool memo_is_current(const struct memo *memo, const struct scene *scene)
{
    return memo->generation != 0 && scene->slots.items[memo->slot].generation == memo->generation;
}

LANES_INLINE void recall(struct look *look)
{
    struct memo *memo = look->memo;
    if (!memo_is_current(memo, look->scene)) {
        memo->generation = 0;
        return;
    }
    if (!filter_takes_shape(&look->filter, &look->scene->slots.items[memo->slot], memo->slot))
        return;
    look_through(look, memo->slot, memo->instance);
    memo->age += memo->age < UINT8_MAX;
    for (unsigned i = 0, blockers = 0; i < memo->count; i++) {
        uint32_t facet = memo->facets[i];
        struct facet_planes planes = facet_load(look->view.mesh, facet);
        if (!try_facet(look, facet, &planes))
            continue;
        memo->facets[i] = memo->facets[blockers];
        memo->facets[blockers++] = facet;
        if (!look->open)
            return;
    }
    look->memo_covers = (memo->state == MEMO_COMPLETE) &
                        box_holds(box_load(memo->eyes), fan_eye(&look->fan, &look->view)) &
                        box_holds(box_load(memo->points), fan_points(&look->fan, &look->view));
}

/* A memo goes to the mesh that costs most to walk, or to one not much smaller that blocks all. */
LANES_INLINE bool deserves_memo(const struct look *look)
{
    const struct memo *memo = look->memo;
    if (!memo || memo->generation == 0)
        return memo != NULL;
    const struct model *model = look->scene->slots.items[memo->slot].shape.model;
    uint32_t facets = look->view.mesh->facet_count;
    uint32_t remembered = model_mesh(model, memo->instance)->facet_count;
    return facets > remembered || (!look->open && facets * 16 > remembered);
}

LANES_FUNCTION static void visit_mesh(struct look *look, uint32_t slot, uint32_t instance)
{
    struct memo *memo = look->memo;
    bool remembered =
        memo && memo->generation != 0 && memo->slot == slot && memo->instance == instance;
    look->memo_met |= remembered;
    if (remembered && look->memo_covers)
        return;
    look_through(look, slot, instance);
    if (remembered) {
        search_again(look);
        return;
    }
    struct memo learnt;
    search_here(look, &learnt);
    if (deserves_memo(look)) {
        memcpy(memo->facets, learnt.facets, SIGHT_POINTS_MAX * sizeof *memo->facets);
        memo->count = learnt.count;
        memo->state = learnt.state;
        memo->horizon = HORIZON_FIRST;
        note_walk(look);
        look->memo_covers = false;
        look->memo_met = true;
    }
}

LANES_FUNCTION static void visit_solid(struct look *look, const struct slot *slot)
{
    const struct material *material = &look->scene->materials.items[slot->sole_material];
    unsigned hits = 0;
    struct chord chord;
    for (unsigned i = 0; i < look->target->count; i++)
        if (look->open >> i & 1 &&
            slot_meets_solid(slot, look->eye, look->target->points[i], &chord))
            hits |= 1U << i;
    if (isnan(material->sight_per_m))
        cross_material(look, slot->sole_material, hits);
    else if (material->layers & look->filter.layers)
        look->tinted |= hits;
}

/* In the world's axes if there is no placement. */
LANES_INLINE struct shaft shaft_of_look(const struct look *look, const struct placement *placement)
{
    const struct vec3 *points = look->target->points;
    quad eye = quad_from(placement ? placement_apply(placement, look->eye) : look->eye);
    struct box ends = BOX_EMPTY;
    for (unsigned i = 0; i < look->target->count; i++)
        ends = box_with(ends,
                        quad_from(placement ? placement_apply(placement, points[i]) : points[i]));
    quad slack = quad_all(placement ? placement->slack : (float)LINE_END_SLACK_M);
    return shaft_between(box_widen((struct box){eye, eye}, slack), box_widen(ends, slack));
}

LANES_FUNCTION static void visit_instances(struct look *look, uint32_t index)
{
    const struct slot *slot = &look->scene->slots.items[index];
    struct shaft shaft = shaft_of_look(look, &slot->placement);
    struct walk walk;
    walk_start(&walk, &slot->shape.model->instances);
    for (unsigned count; look->open && (count = walk_next(&walk, &shaft)) > 0;)
        for (unsigned i = 0; i < count && look->open; i++)
            visit_mesh(look, index, walk.leaves[i]);
}

LANES_INLINE void visit_shape(struct look *look, uint32_t index)
{
    const struct slot *slot = &look->scene->slots.items[index];
    if (!filter_takes_shape(&look->filter, slot, index))
        return;
    if (slot->shape.kind != SHAPE_MESH)
        visit_solid(look, slot);
    else if (slot->placement.mesh)
        visit_mesh(look, index, 0);
    else
        visit_instances(look, index);
}

LANES_FUNCTION static void visit_forest(struct look *look)
{
    struct shaft shaft = shaft_of_look(look, NULL);
    for (int tier = 0; tier < FOREST_TIERS; tier++) {
        struct walk walk;
        walk_start(&walk, &look->scene->forest.trees[tier]);
        for (unsigned count; look->open && (count = walk_next(&walk, &shaft)) > 0;)
            for (unsigned i = 0; i < count && look->open; i++)
                visit_shape(look, walk.leaves[i]);
    }
}

/* `memo` may be NULL. */
LANES_FUNCTION static void look_at(struct look *look, struct sight_target *target,
                                   struct memo *memo)
{
    look->filter.owners[1] = target->owners[0];
    look->filter.owners[2] = target->owners[1];
    look->target = target;
    look->memo = memo;
    look->open = (1U << target->count) - 1;
    look->tinted = look->fan.count = 0;
    look->memo_covers = look->memo_met = false;
    if (memo)
        recall(look);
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
                                const struct sight_target *target)
{
    struct view *view = &look->view;
    if (view->slot_index != memo->slot || view->generation != memo->generation ||
        view->instance != memo->instance) {
        if (!memo_is_current(memo, look->scene))
            return false;
        view_place(view, look->scene, look->eye, memo->slot, memo->instance);
    }
    if (view->slot->shape.owner != 0 || !filter_takes_shape(&look->filter, view->slot, memo->slot))
        return false;
    const struct material *material =
        &look->scene->materials
             .items[slot_facet_material(view->slot, view->instance, memo->facets[0])];
    if (material->sight > 0 || !(material->layers & look->filter.layers))
        return false;
    struct fan fan;
    fan_place(&fan, view, &look->eye, target);
    struct facet_planes planes = facet_load(view->mesh, memo->facets[0]);
    return fan_all_hit(&fan, view, &planes);
}

/* Notes where each target's memo is, and starts to fetch the facets that they will try first. */
LANES_INLINE void index_memos(const struct scene *scene, const struct eye_cache *cache,
                              const struct sight_target *targets, size_t count, uint32_t *places)
{
    for (size_t i = 0; i < count; i++)
        places[targets[i].key % MEMO_PLACES] = NO_INDEX;
    for (uint32_t place = 0; cache && place < cache->size;
         place += place < cache->blocked_size ? SHORT_MEMO_SIZE : sizeof(struct memo)) {
        const struct memo *memo = memo_at(cache, place);
        places[memo->key % MEMO_PLACES] = place;
        const struct slot *slot = &scene->slots.items[memo->slot];
        if (slot->generation == memo->generation && slot->placement.mesh) {
            const struct facet_block *block = &slot->placement.mesh->blocks[memo->facets[0] / 2];
            __builtin_prefetch(block);
            __builtin_prefetch(block + 1);
        }
    }
}

/* Most targets are behind the same wall as last time. They go first, in a loop of their own that
 * the CPU can run several turns of at once. */
LANES_INLINE void look_with_memos(struct look *look, struct eye_cache **cache,
                                  struct sight_scratch *scratch, struct sight_target *targets,
                                  size_t count)
{
    const struct eye_cache *old = *cache;
    index_memos(look->scene, old, targets, count, scratch->places);
    char *fresh = (char *)scratch->memos;
    size_t size = 0, unsettled = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = scratch->places[targets[i].key % MEMO_PLACES];
        bool walled = false;
        if (place != NO_INDEX && place < old->blocked_size) {
            walled = is_walled_off(look, memo_at(old, place), &targets[i]);
            memcpy(fresh + size, memo_at(old, place), SHORT_MEMO_SIZE);
        }
        size += walled ? SHORT_MEMO_SIZE : 0;
        targets[i].open = targets[i].tinted = 0;
        scratch->unsettled[unsettled] = (uint16_t)i;
        unsettled += !walled;
    }
    size_t open = 0;
    for (size_t i = 0; i < unsettled; i++) {
        struct sight_target *target = &targets[scratch->unsettled[i]];
        struct memo *memo = &scratch->open_memos[open];
        uint32_t place = scratch->places[target->key % MEMO_PLACES];
        if (place != NO_INDEX)
            *memo = *memo_at(old, place);
        else
            memo->generation = 0;
        memo->key = target->key;
        look_at(look, target, memo);
        memcpy(fresh + size, memo, SHORT_MEMO_SIZE);
        bool known = memo->generation != 0, blocked = memo->state == MEMO_BLOCKED;
        size += known & blocked ? SHORT_MEMO_SIZE : 0;
        open += known & !blocked;
    }
    if (old || size + open > 0)
        eye_cache_store(cache, fresh, size, scratch->open_memos, open);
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
    look.view.slot_index = look.view.generation = look.view.instance = NO_INDEX;
    size_t remembered = !cache ? 0 : count < EYE_CACHE_MEMOS ? count : EYE_CACHE_MEMOS;
    if (cache)
        look_with_memos(&look, cache, scratch, targets, remembered);
    for (size_t i = remembered; i < count; i++)
        look_at(&look, &targets[i], NULL);
}
