/* One target's lines against the scene: its shapes, their instances and their meshes. */
#pragma once

#include "sim/geometry/recall.h"

/* A memo goes to the mesh that costs most to walk, or to one not much smaller that blocks all. */
LANES_INLINE bool deserves_memo(const struct look *look)
{
    const struct memo *memo = look->memo;
    if (memo->generation == 0)
        return true;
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
    if (memo && deserves_memo(look)) {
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
