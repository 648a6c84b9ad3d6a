/* Sight from an eye to its targets' points. look_portable.c and look_avx2.c each compile this.
 *
 * A look first tries its memo: what blocked these lines last time usually still does. If the lines
 * were open, the memo lists every facet in a corridor round where both ends were heading, and while
 * they stay inside it that list stands in for the mesh. Only then are trees walked. */
#pragma once

#include "sim/geometry/search.h"

enum {
    USUAL_POINTS = 3 /* the loops over points are also compiled for just this many */
};

LANES_INLINE void look_through(struct look *look, uint32_t slot, uint32_t instance)
{
    struct view *view = &look->view;
    if (view->slot_index != slot || view->instance != instance) {
        view_place(view, look->scene, look->eye, &look->filter, slot, instance);
        look->fan.count = 0;
    }
    if (look->fan.count == 0)
        fan_place(&look->fan, view, &look->eye, look->body, look->body->count);
}

LANES_INLINE bool memo_is_current(const struct memo *memo, const struct scene *scene)
{
    return memo->generation != 0 && scene->slots.items[memo->slot].generation == memo->generation;
}

/* Says whether the memo still names a mesh, and if so makes that the view. */
LANES_INLINE bool view_memo(struct look *look, const struct memo *memo)
{
    struct view *view = &look->view;
    if (__builtin_expect(view->slot_index == memo->slot && view->generation == memo->generation &&
                             view->instance == memo->instance,
                         1))
        return true;
    if (!memo_is_current(memo, look->scene))
        return false;
    view_place(view, look->scene, look->eye, &look->filter, memo->slot, memo->instance);
    return true;
}

LANES_INLINE bool facet_hides(const struct look *look, uint32_t facet)
{
    const struct view *view = &look->view;
    return view->is_wall ||
           material_hides(&look->scene->materials
                               .items[slot_facet_material(view->slot, view->instance, facet)],
                          &look->filter);
}

LANES_FUNCTION static void try_memo_facets(struct look *look)
{
    const struct memo *memo = look->memo;
    for (unsigned i = 0; i < memo->count && look->open; i++) {
        struct facet_planes planes = facet_load(look->view.mesh, memo->facets[i]);
        try_facet(look, memo->facets[i], &planes);
    }
}

/* Notes a facet that is in the way of every line, for the next look to try alone. */
LANES_INLINE void keep_only(struct memo *memo, unsigned index)
{
    memo->facets[0] = memo->facets[index];
    memo->count = 1;
    memo->state = MEMO_BLOCKED;
}

LANES_INLINE void recall(struct look *look, unsigned count)
{
    struct memo *memo = look->memo;
    const struct view *view = &look->view;
    if (!view_memo(look, memo)) {
        memo->generation = 0;
        return;
    }
    if (!view->is_wall && !filter_takes_shape(&look->filter, view->slot, memo->slot))
        return;
    fan_place(&look->fan, view, &look->eye, look->body, count);
    memo->age += memo->age < UINT8_MAX;
    unsigned all = (1U << count) - 1, hits = 0, certain = all;
    for (unsigned i = 0, listed = memo->count; i < listed; i++) {
        struct facet_planes planes = facet_load(view->mesh, memo->facets[i]);
        struct verdict verdict = fan_against(&look->fan, view, &planes, count);
        if (verdict.hits == all && facet_hides(look, memo->facets[i])) {
            keep_only(memo, i);
            look->open = 0;
            return;
        }
        hits |= verdict.hits;
        certain &= verdict.hits | verdict.misses;
    }
    if ((certain | hits) == all && (view->is_wall || hits == 0))
        look->open = all & ~hits;
    else
        try_memo_facets(look);
    look->memo_covers = (memo->state == MEMO_COMPLETE) &
                        box_holds(box_load(memo->eyes), fan_eye(&look->fan, view)) &
                        box_holds(box_load(memo->points), fan_points(&look->fan, view));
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
    for (unsigned i = 0; i < look->body->count; i++)
        if (look->open >> i & 1 && slot_meets_solid(slot, look->eye, look->body->points[i], &chord))
            hits |= 1U << i;
    if (isnan(material->sight_per_m))
        cross_material(look, slot->sole_material, hits);
    else if (material->layers & look->filter.layers)
        look->tinted |= hits;
}

/* In the world's axes if there is no placement. */
LANES_INLINE struct shaft shaft_of_look(const struct look *look, const struct placement *placement)
{
    const struct vec3 *points = look->body->points;
    quad eye = quad_from(placement ? placement_apply(placement, look->eye) : look->eye);
    struct box ends = BOX_EMPTY;
    for (unsigned i = 0; i < look->body->count; i++)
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
    look.view.slot_index = look.view.generation = look.view.instance = NO_INDEX;
    size_t remembered = !cache ? 0 : count < EYE_CACHE_MEMOS ? count : EYE_CACHE_MEMOS;
    if (cache)
        look_with_memos(&look, cache, scratch, targets, remembered);
    for (size_t i = remembered; i < count; i++)
        look_at(&look, &targets[i], NULL);
}
