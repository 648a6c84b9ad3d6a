/* Sight from an eye to a target's points. look_portable.c and look_avx2.c each compile this.
 *
 * A look first tries its memo: what blocked these lines last time usually still does. If the lines
 * were open, the memo lists every facet in a corridor round where both ends were heading, and while
 * they stay inside it that list stands in for the mesh. Only then are trees walked. */
#pragma once

#include "sim/geometry/eye_cache.h"
#include "sim/geometry/fan.h"
#include "sim/geometry/walk.h"

enum {
    HORIZON_FIRST = 6,
    HORIZON_LIMIT = 16
};

struct look {
    const struct scene *scene;
    const struct ray_filter *filter;
    struct vec3 eye;
    const struct vec3 *points;
    unsigned count;
    unsigned open;   /* a bit for each line that nothing opaque is known to block */
    unsigned tinted; /* and for each that crosses something which passes a part */
    struct memo *memo;
    bool memo_covers; /* its mesh needs no walk */
    bool memo_met;    /* the lines come near its mesh */
};

/* One placed mesh, and the look's lines in its axes. */
struct visit {
    const struct slot *slot;
    const struct placement *placement;
    uint32_t slot_index, instance;
    struct fan fan;
};

/* Returns the lines that it blocks. */
LANES_INLINE unsigned cross_material(struct look *look, uint32_t index, unsigned lines)
{
    const struct material *material = &look->scene->materials.items[index];
    if (!(material->layers & look->filter->layers))
        return 0;
    if (material->sight == 0) {
        look->open &= ~lines;
        return lines;
    }
    look->tinted |= material->sight < 1 ? lines : 0;
    return 0;
}

LANES_FUNCTION static unsigned settle_doubts(const struct look *look, const struct visit *visit,
                                             uint32_t facet, unsigned doubts)
{
    unsigned hits = 0;
    for (unsigned i = 0; i < look->count; i++)
        if (doubts >> i & 1 &&
            trace_hits_facet(visit->slot, visit->instance, facet, look->eye, look->points[i]))
            hits |= 1U << i;
    return hits;
}

/* Returns the open lines that it blocks. */
LANES_INLINE unsigned try_facet(struct look *look, const struct visit *visit, uint32_t facet,
                                const struct facet_planes *planes)
{
    struct verdict verdict = fan_against(&visit->fan, planes);
    unsigned hits = verdict.hits & look->open;
    unsigned doubts = look->open & ~(verdict.hits | verdict.misses);
    if (__builtin_expect(doubts != 0, 0))
        hits |= settle_doubts(look, visit, facet, doubts);
    if (!hits)
        return 0;
    uint32_t material = visit->slot->sole_material;
    if (material == NO_INDEX)
        material = slot_facet_material(visit->slot, visit->instance, facet);
    return cross_material(look, material, hits);
}

LANES_INLINE struct box box_load(const float corners[2][3])
{
    quad least, most;
    memcpy(&least, corners, sizeof least);
    memcpy(&most, (const char *)corners + sizeof *corners, sizeof most);
    return (struct box){least, most};
}

LANES_INLINE void store_three(float three[3], quad a)
{
    memcpy(three, &a, 3 * sizeof *three);
}

LANES_INLINE void recall(struct look *look)
{
    struct memo *memo = look->memo;
    const struct scene *scene = look->scene;
    if (memo->stamp == 0 || scene->slots.items[memo->slot].stamp != memo->stamp) {
        memo->stamp = 0;
        return;
    }
    struct visit visit;
    visit.slot = &scene->slots.items[memo->slot];
    visit.instance = memo->instance;
    if (!filter_takes_shape(look->filter, visit.slot, memo->slot))
        return;
    struct placement nested;
    const struct placement *placement = &visit.slot->placement;
    if (!placement->mesh) {
        nested = slot_instance_placement(visit.slot, memo->instance);
        placement = &nested;
    }
    fan_place(&visit.fan, placement, look->eye, look->points, look->count);
    memo->age += memo->age < UINT8_MAX;

    for (unsigned i = 0, blockers = 0; i < memo->count; i++) {
        uint32_t facet = memo->facets[i];
        struct facet_planes planes = facet_load(placement->mesh, facet);
        if (!try_facet(look, &visit, facet, &planes))
            continue;
        memo->facets[i] = memo->facets[blockers];
        memo->facets[blockers++] = facet;
        if (!look->open)
            return;
    }
    quad slack = quad_all(placement->slack);
    look->memo_covers = memo->complete &&
                        box_holds(box_load(memo->eyes),
                                  box_widen((struct box){visit.fan.eye, visit.fan.eye}, slack)) &&
                        box_holds(box_load(memo->points), box_widen(visit.fan.ends, slack));
}

/* Where a box will be for the next `horizon` looks, if it goes on much as it has. */
LANES_INLINE struct box box_ahead(struct box box, quad step, float horizon, float tolerance)
{
    quad travel = step * horizon;
    struct box ahead = box_join(box, (struct box){box.least + travel, box.most + travel});
    return box_widen(ahead, quad_all(quad_largest(quad_abs(travel)) * 0.1F + 2 * tolerance));
}

/* Walks the mesh. `learnt` gets the blockers, or with a corridor all the facets in it. */
LANES_INLINE void search(struct look *look, const struct visit *visit, struct box eyes,
                         struct box points, const struct corridor *corridor, struct memo *learnt)
{
    const struct mesh *mesh = visit->placement->mesh;
    struct shaft shaft = shaft_between(eyes, points);
    struct walk walk;
    walk_start(&walk, &mesh->tree);
    unsigned listed = 0, blockers = 0;
    for (unsigned count; look->open && (count = walk_next(&walk, &shaft)) > 0;)
        for (unsigned i = 0; i < count && look->open; i++) {
            uint32_t facet = walk.leaves[i];
            struct facet_planes planes = facet_load(mesh, facet);
            if (corridor && corridor_avoids(corridor, &planes))
                continue;
            bool blocks = try_facet(look, visit, facet, &planes);
            if (!blocks && !corridor)
                continue;
            if (listed < MEMO_FACETS)
                learnt->facets[listed] =
                    blocks && blockers < listed ? learnt->facets[blockers] : facet;
            listed++;
            if (blocks)
                learnt->facets[blockers++] = facet;
        }
    learnt->complete = corridor && look->open && listed <= MEMO_FACETS;
    learnt->count = (uint8_t)(learnt->complete ? listed : blockers);
}

LANES_INLINE void search_ahead(struct look *look, const struct visit *visit, struct memo *memo)
{
    const struct fan *fan = &visit->fan;
    float per_look = 1 / (float)memo->age;
    quad spatial = {per_look, per_look, per_look, 0};
    quad walked_eye = {memo->walked_eye[0], memo->walked_eye[1], memo->walked_eye[2]};
    quad walked_center = {memo->walked_center[0], memo->walked_center[1], memo->walked_center[2]};
    struct box eyes = box_ahead((struct box){fan->eye, fan->eye}, (fan->eye - walked_eye) * spatial,
                                memo->horizon, fan->tolerance);
    struct box points = box_ahead(fan->ends, (box_center(fan->ends) - walked_center) * spatial,
                                  memo->horizon, fan->tolerance);
    struct corridor corridor = {
        {box_center(eyes), box_center(points)},
        {(eyes.most - eyes.least) * 0.5F, (points.most - points.least) * 0.5F},
        tolerance_within(visit->placement, box_reach(box_join(eyes, points)))};
    search(look, visit, eyes, points, &corridor, memo);

    for (int i = 0; i < 2; i++) {
        store_three(memo->eyes[i], i ? eyes.most : eyes.least);
        store_three(memo->points[i], i ? points.most : points.least);
    }
    if (!memo->complete)
        memo->horizon /= 2;
    else if (memo->count <= MEMO_FACETS / 3 && memo->horizon < HORIZON_LIMIT)
        memo->horizon += 2;
}

LANES_INLINE void search_here(struct look *look, const struct visit *visit, struct memo *learnt)
{
    const struct fan *fan = &visit->fan;
    quad slack = quad_all(visit->placement->slack);
    search(look, visit, box_widen((struct box){fan->eye, fan->eye}, slack),
           box_widen(fan->ends, slack), NULL, learnt);
}

LANES_INLINE void note_walk(struct memo *memo, const struct look *look, const struct visit *visit)
{
    memo->stamp = visit->slot->stamp;
    memo->slot = visit->slot_index;
    memo->instance = visit->instance;
    memo->was_open = look->open != 0;
    memo->age = 0;
    store_three(memo->walked_eye, visit->fan.eye);
    store_three(memo->walked_center, box_center(visit->fan.ends));
}

/* A memo goes to the mesh that blocks everything, or else to the one that costs most to walk. */
LANES_INLINE bool deserves_memo(const struct look *look, const struct visit *visit)
{
    const struct memo *memo = look->memo;
    if (!memo || memo->stamp == 0)
        return memo != NULL;
    const struct model *model = look->scene->slots.items[memo->slot].shape.model;
    uint32_t facets = visit->placement->mesh->facet_count;
    uint32_t remembered = model_mesh(model, memo->instance)->facet_count;
    return facets > remembered || (!look->open && facets * 16 > remembered);
}

LANES_FUNCTION static void visit_mesh(struct look *look, const struct placement *placement,
                                      uint32_t slot, uint32_t instance)
{
    struct visit visit;
    visit.slot = &look->scene->slots.items[slot];
    visit.placement = placement;
    visit.slot_index = slot;
    visit.instance = instance;
    struct memo *memo = look->memo;
    bool remembered = memo && memo->stamp == visit.slot->stamp && memo->instance == instance;
    look->memo_met |= remembered;
    if (remembered && look->memo_covers)
        return;

    fan_place(&visit.fan, placement, look->eye, look->points, look->count);
    if (remembered) {
        /* Lines that the memo has just blocked are found again, or it would forget their blockers.
         */
        unsigned open = look->open;
        look->open = (1U << look->count) - 1;
        if (memo->was_open && memo->horizon >= 2) {
            search_ahead(look, &visit, memo);
        } else {
            search_here(look, &visit, memo);
            memo->horizon = memo->was_open ? memo->horizon + 1 : HORIZON_FIRST;
        }
        note_walk(memo, look, &visit);
        look->open &= open;
        return;
    }
    struct memo learnt;
    search_here(look, &visit, &learnt);
    if (deserves_memo(look, &visit)) {
        memcpy(memo->facets, learnt.facets, learnt.count * sizeof *memo->facets);
        memo->count = learnt.count;
        memo->complete = look->memo_covers = false;
        memo->horizon = HORIZON_FIRST;
        note_walk(memo, look, &visit);
        look->memo_met = true;
    }
}

LANES_FUNCTION static void visit_solid(struct look *look, const struct slot *slot)
{
    const struct material *material = &look->scene->materials.items[slot->sole_material];
    unsigned hits = 0;
    struct chord chord;
    for (unsigned i = 0; i < look->count; i++)
        if (look->open >> i & 1 && slot_meets_solid(slot, look->eye, look->points[i], &chord))
            hits |= 1U << i;
    if (isnan(material->sight_per_m))
        cross_material(look, slot->sole_material, hits);
    else if (material->layers & look->filter->layers)
        look->tinted |= hits;
}

/* In the world's axes if there is no placement. */
LANES_INLINE struct shaft shaft_of_look(const struct look *look, const struct placement *placement)
{
    quad eye = quad_from(placement ? placement_apply(placement, look->eye) : look->eye);
    struct box ends = BOX_EMPTY;
    for (unsigned i = 0; i < look->count; i++)
        ends = box_with(ends, quad_from(placement ? placement_apply(placement, look->points[i])
                                                  : look->points[i]));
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
        for (unsigned i = 0; i < count && look->open; i++) {
            struct placement placement = slot_instance_placement(slot, walk.leaves[i]);
            visit_mesh(look, &placement, index, walk.leaves[i]);
        }
}

LANES_INLINE void visit_shape(struct look *look, uint32_t index)
{
    const struct slot *slot = &look->scene->slots.items[index];
    if (!filter_takes_shape(look->filter, slot, index))
        return;
    if (slot->shape.kind != SHAPE_MESH)
        visit_solid(look, slot);
    else if (slot->placement.mesh)
        visit_mesh(look, &slot->placement, index, 0);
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

LANES_INLINE void look_at(const struct scene *scene, struct eye_cache *cache, struct vec3 eye,
                          const struct vec3 *points, size_t count, const struct ray_filter *filter,
                          double *shares)
{
    struct look look = {scene, filter, eye, points, (unsigned)count, (1U << count) - 1};
    if (cache) {
        look.memo = eye_cache_find(cache, scene, filter);
        recall(&look);
    }
    if (look.open) {
        if (scene->sole_slot != NO_INDEX)
            visit_shape(&look, scene->sole_slot);
        else
            visit_forest(&look);
        if (look.memo && look.open && !look.memo_met)
            look.memo->stamp = 0;
    }
    for (unsigned i = 0; i < count; i++)
        shares[i] = look.open >> i & 1;
    for (unsigned lines = look.open & look.tinted; lines; lines &= lines - 1)
        shares[__builtin_ctz(lines)] =
            trace_sight(scene, eye, points[__builtin_ctz(lines)], filter);
}
