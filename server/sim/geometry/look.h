/* Sight from many eyes to their targets' points. look_portable.c and look_avx2.c each compile this.
 *
 * The work goes in stages, each a short loop over all the eyes' lines that are left, so that waits
 * for memory overlap and few branches are mispredicted:
 *   1. walls: what hid a target last time usually still does;
 *   2. corridors are renewed for lines that were open and have left theirs;
 *   3. the facets that the memos list are tried;
 *   4. whatever no memo answers for is searched. */
#pragma once

#include "sim/geometry/cache_lookup.h"
#include "sim/geometry/visit.h"

enum {
    LOOKS_AT_ONCE = 256, /* enough to fill a wave, and few enough to stay in the CPU's cache */
    WARM_AHEAD = 2
};

SIMD_INLINE void look_report(const struct look *look)
{
    struct sight_target *target = look->target;
    unsigned shift = look->part * RAY_PACKET_WIDTH;
    target->open |= look->open << shift & look->points;
    target->translucent |= (look->open & look->translucent) << shift & look->points;
}

SIMD_FUNCTION static void look_alone(const struct scene *scene, struct sight_eye *eye,
                                     struct sight_target *target)
{
    target->open = target->translucent = 0;
    for (unsigned part = 0; part < parts_of(target->body); part++) {
        struct look look;
        look_start(&look, eye, target, part);
        unsigned segments = target->body->count - part * RAY_PACKET_WIDTH;
        look.open &= (1U << segments) - 1;
        look.entry.mesh = NO_MESH;
        look.entry.state = CACHED_OPEN;
        visit_scene(scene, NULL, &look);
        look_report(&look);
    }
}

SIMD_INLINE void test_cached_facets(const struct scene *scene, struct sight_scratch *scratch)
{
    struct queue *facets = &scratch->facets;
    queue_reserve(facets, scratch->looks.count * CACHED_FACETS_MAX);
    uint32_t *owners = facets->owners.items, *items = facets->items.items;
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->looks.count; i++) {
        struct look *look = &scratch->looks.items[i];
        scratch->cached_tests.items[i].look = look; /* the looks may have moved as they grew */
        f32x8_fill(owners + count, i);
        f32x8_fill(owners + count + SIMD_WIDTH, i);
        memcpy(items + count, look->entry.facets, sizeof look->entry.facets);
        count += look->entry.count;
    }
    facets->count = count;
    test_facets(scene, scratch->cached_tests.items, facets);
}

/* Chooses the looks that may have more in their way than their memos know of. */
SIMD_INLINE void choose_unsettled(const struct scene *scene, struct sight_scratch *scratch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->looks.count; i++) {
        struct look *look = &scratch->looks.items[i];
        const struct packet_test *test = &scratch->cached_tests.items[i];
        look->open = (uint8_t)test->open;
        if (packet_test_has_sole_blocker(test))
            entry_set_blockers(&look->entry, test);
        look->entry_is_near =
            (look->open == 0) | (scene->sole_mesh & (look->entry.state == CACHED_CORRIDOR));
        scratch->chosen.items[count] = i;
        count += !look->entry_is_near;
    }
    scratch->chosen.count = count;
}

SIMD_FUNCTION static void finish_looks(const struct scene *scene, struct sight_scratch *scratch)
{
    renew_corridors(scene, scratch);
    test_cached_facets(scene, scratch);
    choose_unsettled(scene, scratch);
    array_for(index, &scratch->chosen)
        visit_scene(scene, scratch, &scratch->looks.items[*index]);
    finish_searches(scene, scratch);
    array_for(look, &scratch->looks) {
        look_report(look);
        if (look->entry.mesh.slot != NO_INDEX && (look->entry_is_near || !look->open))
            visibility_cache_add(&look->eye->cache, scene, &look->entry);
    }
    scratch->looks.count = scratch->chosen.count = 0;
}

SIMD_INLINE void look_from_all(const struct scene *scene, struct sight_scratch *scratch,
                               struct sight_eye *eyes, size_t count)
{
    for (struct sight_eye *eye = eyes; eye < eyes + count; eye++) {
        size_t cached = eye->count < CACHED_TARGETS_MAX ? eye->count : CACHED_TARGETS_MAX;
        bool forgets = eye->forgets || !scratch;
        for (size_t i = forgets ? 0 : cached; i < eye->count; i++)
            look_alone(scene, eye, &eye->targets[i]);
        if (forgets)
            continue;
        if (eyes + count - eye > WARM_AHEAD && eye[WARM_AHEAD].cache)
            visibility_cache_prefetch_facets(eye[WARM_AHEAD].cache, scene);
        cache_lookup_eye(scene, scratch, eye, cached);
        if (scratch->looks.count >= LOOKS_AT_ONCE)
            finish_looks(scene, scratch);
    }
    if (scratch && scratch->looks.count > 0)
        finish_looks(scene, scratch);
}
