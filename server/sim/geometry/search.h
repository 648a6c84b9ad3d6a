/* One target's lines against one mesh: testing facets, walking the tree and learning from it. */
#pragma once

#include "sim/geometry/eye_cache.h"
#include "sim/geometry/fan.h"
#include "sim/geometry/walk.h"

/* How far a corridor is widened for turning, as a share of the way that it leads. */
#define SWERVE_SHARE 0.1F

enum {
    HORIZON_FIRST = 8,
    HORIZON_LIMIT = 16
};

struct look {
    const struct scene *scene;
    struct ray_filter filter;
    struct vec3 eye;
    struct view view;  /* the mesh last tested; its slot is NO_INDEX at first */
    const char *walls; /* this eye's blocked memos so far, end to end */
    size_t walls_size;

    const struct sight_body *body;
    struct fan fan;  /* in that view; its count is 0 until it is placed */
    unsigned open;   /* a bit for each line that nothing opaque is known to block */
    unsigned tinted; /* and for each that crosses something which passes a part */
    struct memo *memo;
    bool memo_covers; /* its mesh needs no walk */
    bool memo_met;    /* the lines come near its mesh */
};

/* Returns the lines that it blocks. */
LANES_INLINE unsigned cross_material(struct look *look, uint32_t index, unsigned lines)
{
    const struct material *material = &look->scene->materials.items[index];
    if (!(material->layers & look->filter.layers))
        return 0;
    if (material->sight > 0) {
        look->tinted |= material->sight < 1 ? lines : 0;
        return 0;
    }
    look->open &= ~lines;
    return lines;
}

LANES_FUNCTION static unsigned settle_doubts(const struct look *look, uint32_t facet,
                                             unsigned doubts)
{
    unsigned hits = 0;
    for (unsigned i = 0; i < look->body->count; i++)
        if (doubts >> i & 1 && trace_hits_facet(look->view.slot, look->view.instance, facet,
                                                look->eye, look->body->points[i]))
            hits |= 1U << i;
    return hits;
}

/* Returns the open lines that it blocks. */
LANES_INLINE unsigned try_facet(struct look *look, uint32_t facet,
                                const struct facet_planes *planes)
{
    struct verdict verdict = fan_against(&look->fan, &look->view, planes, look->fan.count);
    unsigned hits = verdict.hits & look->open;
    unsigned doubts = look->open & ~(verdict.hits | verdict.misses);
    if (__builtin_expect(doubts != 0, 0))
        hits |= settle_doubts(look, facet, doubts);
    if (!hits)
        return 0;
    return cross_material(look, slot_facet_material(look->view.slot, look->view.instance, facet),
                          hits);
}

LANES_INLINE struct box box_load(const float corners[2][3])
{
    struct box box;
    memcpy(&box.least, corners, sizeof box.least);
    memcpy(&box.most, (const char *)corners + sizeof *corners, sizeof box.most);
    return box;
}

LANES_INLINE quad load_three(const float three[3])
{
    return (quad){three[0], three[1], three[2], 0};
}

LANES_INLINE void store_three(float three[3], quad a)
{
    memcpy(three, &a, 3 * sizeof *three);
}

/* Walks the mesh. `learnt` gets the blockers, or with a corridor all the facets in it. */
LANES_INLINE void search(struct look *look, struct box eyes, struct box points,
                         const struct corridor *corridor, struct memo *learnt)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): no shape has the slot NO_INDEX. */
    const struct mesh *mesh = look->view.mesh;
    struct shaft shaft = shaft_between(eyes, points);
    struct walk walk;
    walk_start(&walk, &mesh->tree);
    unsigned listed = 0, blockers = 0;
    memset(learnt->facets, 0, SIGHT_POINTS_MAX * sizeof *learnt->facets);
    for (unsigned count; look->open && (count = walk_next(&walk, &shaft)) > 0;)
        for (unsigned i = 0; i < count && look->open; i++) {
            uint32_t facet = walk.leaves[i];
            struct facet_planes planes = facet_load(mesh, facet);
            if (corridor && corridor_avoids(corridor, &planes))
                continue;
            bool blocks = try_facet(look, facet, &planes);
            if (!blocks && !corridor)
                continue;
            if (listed < MEMO_FACETS)
                learnt->facets[listed] =
                    blocks && blockers < listed ? learnt->facets[blockers] : facet;
            listed++;
            if (blocks)
                learnt->facets[blockers++] = facet;
        }
    if (!look->open) {
        learnt->state = MEMO_BLOCKED;
        learnt->count = (uint8_t)(blockers < SHORT_MEMO_FACETS ? blockers : SHORT_MEMO_FACETS);
    } else {
        learnt->state = corridor && listed <= MEMO_FACETS ? MEMO_COMPLETE : MEMO_OPEN;
        learnt->count = (uint8_t)(learnt->state == MEMO_COMPLETE ? listed : blockers);
    }
}

LANES_FUNCTION static void search_here(struct look *look, struct memo *learnt)
{
    search(look, fan_eye(&look->fan, &look->view), fan_points(&look->fan, &look->view), NULL,
           learnt);
}

/* Where a box will be for the next `horizon` looks, if it goes on much as it has. */
LANES_INLINE struct box box_ahead(struct box box, const float before[3], const struct memo *memo,
                                  quad tolerance)
{
    quad travel =
        (box_center(box) - load_three(before)) * ((float)memo->horizon / (float)memo->age);
    struct box ahead = box_join(box, (struct box){box.least + travel, box.most + travel});
    return box_widen(ahead, quad_largest(quad_abs(travel)) * SWERVE_SHARE + tolerance);
}

LANES_INLINE void search_ahead(struct look *look)
{
    struct memo *memo = look->memo;
    const struct fan *fan = &look->fan;
    struct box eyes = box_ahead(fan_eye(fan, &look->view), memo->walked_eye, memo, fan->tolerance);
    struct box points =
        box_ahead(fan_points(fan, &look->view), memo->walked_center, memo, fan->tolerance);
    struct corridor corridor = {
        {box_center(eyes), box_center(points)},
        {(eyes.most - eyes.least) * 0.5F, (points.most - points.least) * 0.5F},
        fan->tolerance[0] + box_reach(box_join(eyes, points)) * PLANE_ROUNDING};
    search(look, eyes, points, &corridor, memo);

    for (int i = 0; i < 2; i++) {
        store_three(memo->eyes[i], i ? eyes.most : eyes.least);
        store_three(memo->points[i], i ? points.most : points.least);
    }
    if (memo->state != MEMO_COMPLETE)
        memo->horizon /= 2;
    else if (memo->count <= MEMO_FACETS / 3 && memo->horizon < HORIZON_LIMIT)
        memo->horizon += 2;
}

LANES_INLINE void note_walk(struct look *look)
{
    struct memo *memo = look->memo;
    memo->slot = look->view.slot_index;
    memo->generation = look->view.generation;
    memo->instance = look->view.instance;
    memo->age = 0;
    store_three(memo->walked_eye, look->view.eye);
    store_three(memo->walked_center, look->view.eye + box_center(look->fan.ends));
}

/* Walks the memo's own mesh, for every line: it would forget the blockers of any left out. */
LANES_INLINE void search_again(struct look *look)
{
    struct memo *memo = look->memo;
    unsigned open = look->open;
    look->open = (1U << look->body->count) - 1;
    bool was_open = memo->state != MEMO_BLOCKED;
    if (was_open && memo->horizon >= 2) {
        search_ahead(look);
    } else {
        search_here(look, memo);
        memo->horizon = was_open ? memo->horizon + 1 : HORIZON_FIRST;
    }
    note_walk(look);
    look->open &= open;
}
