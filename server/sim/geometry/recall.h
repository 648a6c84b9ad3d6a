/* One target's lines against its memo, or its neighbours'. */
#pragma once

#include "sim/geometry/search.h"

enum {
    BORROW_LIMIT = 8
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

/* Tries what hides the eye's other targets, which is at hand, before a walk through colder memory.
 */
LANES_FUNCTION static void borrow_wall(struct look *look)
{
    struct memo *memo = look->memo;
    size_t first = look->walls_size > BORROW_LIMIT * SHORT_MEMO_SIZE
                       ? look->walls_size - BORROW_LIMIT * SHORT_MEMO_SIZE
                       : 0;
    const struct view *view = &look->view;
    if (!view->is_wall)
        return;
    look_through(look, view->slot_index, view->instance);
    for (size_t place = first; place < look->walls_size; place += SHORT_MEMO_SIZE) {
        const struct memo *other = (const struct memo *)(look->walls + place);
        if (other->slot != view->slot_index || other->instance != view->instance ||
            other->generation != view->generation)
            continue;
        struct facet_planes planes = facet_load(view->mesh, other->facets[0]);
        if (fan_all_hit(&look->fan, view, &planes, look->fan.count)) {
            memo->facets[0] = other->facets[0];
            keep_only(memo, 0);
            memo->horizon = HORIZON_FIRST;
            note_walk(look);
            look->open = 0;
            return;
        }
    }
}
