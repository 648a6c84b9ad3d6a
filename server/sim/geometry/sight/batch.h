/* The sight kernel: finds which of many targets' points each of many eyes can see. batch_portable.c
 * and batch_avx2.c each compile it. docs/ray-kernel.md explains why its shortcuts change no answer.
 *
 * It relies for speed, and never for correctness, on eyes and targets moving little between calls.
 *   1. Each pair tests its last occluder, which usually still hides the target.
 *   2. A pair that is still in its fat shaft tests what that lists.
 *   3. The other pairs search the scene, many at a time, and cache what they find. An open pair
 * from step 2 searches only the shapes that have moved lately. */
#pragma once

#include "sim/geometry/sight/cache_lookup.h"
#include "sim/geometry/sight/lone_search.h"

enum {
    /* Two eyes' work takes about as long as a fetch from memory. */
    EYES_AHEAD = 2
};

SIMD_FUNCTION static void run_thin_searches(const struct scene *scene,
                                            struct sight_scratch *scratch)
{
    run_searches(scene, scratch, false);
}

SIMD_FUNCTION static void run_fat_searches(const struct scene *scene, struct sight_scratch *scratch)
{
    run_searches(scene, scratch, true);
}

SIMD_INLINE void answer_eye(const struct scene *scene, struct sight_scratch *scratch,
                            struct sight_eye *eye)
{
    size_t cached = eye->forgets                      ? 0
                    : eye->count < CACHED_TARGETS_MAX ? eye->count
                                                      : CACHED_TARGETS_MAX;
    if (!eye->forgets && (cached > 0 || eye->cache))
        cache_lookup_eye(scene, scratch, eye, cached);
    for (struct sight_target *target = eye->targets + cached; target < eye->targets + eye->count;
         target++) {
        target->open = target->translucent = 0;
        search_parts(scratch, eye, target, all_parts(target->body), SEARCH_UNCACHED);
        if (scratch->thin.count >= SEARCHES_AT_ONCE)
            run_thin_searches(scene, scratch);
    }
    if (scratch->thin.count >= SEARCHES_AT_ONCE * 3 / 4)
        run_thin_searches(scene, scratch);
    if (scratch->fat.count >= SEARCHES_AT_ONCE * 3 / 4)
        run_fat_searches(scene, scratch);
}

SIMD_INLINE void answer_batch(const struct scene *scene, struct sight_scratch *scratch,
                              struct sight_eye *eyes, size_t count)
{
    for (struct sight_eye *eye = eyes; eye < eyes + count; eye++) {
        if (eyes + count - eye > EYES_AHEAD && eye[EYES_AHEAD].cache)
            visibility_cache_prefetch_facets(eye[EYES_AHEAD].cache, scene);
        if (scratch)
            answer_eye(scene, scratch, eye);
        else
            for (size_t i = 0; i < eye->count; i++)
                answer_alone(scene, eye, &eye->targets[i]);
    }
    if (scratch) {
        run_fat_searches(scene, scratch);
        run_thin_searches(scene, scratch);
    }
}
