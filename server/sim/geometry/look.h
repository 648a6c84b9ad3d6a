/* Sight from many eyes to their targets' points. look_portable.c and look_avx2.c each compile this.
 *
 * The work goes in stages, each a short loop over all the eyes' lines that are left, so that waits
 * for memory overlap and few branches are mispredicted:
 *   1. walls: what hid a target last time usually still does;
 *   2. corridors are renewed for lines that were open and have left theirs;
 *   3. the facets that the memos list are tried;
 *   4. whatever no memo answers for is searched. */
#pragma once

#include "sim/geometry/recall.h"
#include "sim/geometry/visit.h"

enum {
    LOOKS_AT_ONCE = 256, /* enough to fill a wave, and few enough to stay in the CPU's cache */
    WARM_AHEAD = 2
};

LANES_INLINE void look_report(const struct look *look)
{
    struct sight_target *target = look->target;
    unsigned shift = look->part * RAY_PACKET_WIDTH;
    target->open |= look->open << shift & look->points;
    target->translucent |= (look->open & look->translucent) << shift & look->points;
}

LANES_FUNCTION static void look_alone(const struct scene *scene, struct sight_eye *eye,
                                      struct sight_target *target)
{
    target->open = target->translucent = 0;
    for (unsigned part = 0; part < parts_of(target->body); part++) {
        struct look look;
        look_start(&look, eye, target, part);
        unsigned segments = target->body->count - part * RAY_PACKET_WIDTH;
        look.open &= (1U << segments) - 1;
        look.memo.mesh = NO_MESH;
        look.memo.state = MEMO_OPEN;
        visit_scene(scene, NULL, &look);
        look_report(&look);
    }
}

LANES_INLINE void try_memos(const struct scene *scene, struct sight_scratch *scratch)
{
    struct queue *facets = &scratch->facets;
    queue_reserve(facets, scratch->looks.count * MEMO_FACETS);
    uint32_t *owners = facets->owners.items, *items = facets->items.items;
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->looks.count; i++) {
        struct look *look = &scratch->looks.items[i];
        scratch->recalls.items[i].look = look; /* the looks may have moved as they grew */
        f32x8_fill(owners + count, i);
        f32x8_fill(owners + count + LANES, i);
        memcpy(items + count, look->memo.facets, sizeof look->memo.facets);
        count += look->memo.count;
    }
    facets->count = count;
    try_facets(scene, scratch->recalls.items, facets);
}

/* Chooses the looks that may have more in their way than their memos know of. */
LANES_INLINE void choose_unsettled(const struct scene *scene, struct sight_scratch *scratch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->looks.count; i++) {
        struct look *look = &scratch->looks.items[i];
        const struct trial *trial = &scratch->recalls.items[i];
        look->open = (uint8_t)trial->open;
        if (trial_has_wall(trial))
            memo_blame(&look->memo, trial);
        look->memo_met =
            (look->open == 0) | (scene->sole_mesh & (look->memo.state == MEMO_CORRIDOR));
        scratch->chosen.items[count] = i;
        count += !look->memo_met;
    }
    scratch->chosen.count = count;
}

LANES_FUNCTION static void finish_looks(const struct scene *scene, struct sight_scratch *scratch)
{
    renew_corridors(scene, scratch);
    try_memos(scene, scratch);
    choose_unsettled(scene, scratch);
    array_for(index, &scratch->chosen)
        visit_scene(scene, scratch, &scratch->looks.items[*index]);
    finish_searches(scene, scratch);
    array_for(look, &scratch->looks) {
        look_report(look);
        if (look->memo.mesh.slot != NO_INDEX && (look->memo_met || !look->open))
            eye_cache_add(&look->eye->cache, scene, &look->memo);
    }
    scratch->looks.count = scratch->chosen.count = 0;
}

LANES_INLINE void look_from_all(const struct scene *scene, struct sight_scratch *scratch,
                                struct sight_eye *eyes, size_t count)
{
    for (struct sight_eye *eye = eyes; eye < eyes + count; eye++) {
        size_t remembered = eye->count < REMEMBERED_MAX ? eye->count : REMEMBERED_MAX;
        bool forgets = eye->forgets || !scratch;
        for (size_t i = forgets ? 0 : remembered; i < eye->count; i++)
            look_alone(scene, eye, &eye->targets[i]);
        if (forgets)
            continue;
        if (eyes + count - eye > WARM_AHEAD && eye[WARM_AHEAD].cache)
            eye_cache_warm(eye[WARM_AHEAD].cache, scene);
        recall_eye(scene, scratch, eye, remembered);
        if (scratch->looks.count >= LOOKS_AT_ONCE)
            finish_looks(scene, scratch);
    }
    if (scratch && scratch->looks.count > 0)
        finish_looks(scene, scratch);
}
