/* The sight kernel: finds which of many targets' points each of many eyes can see.
 * batch_portable.c and batch_avx2.c each compile it. docs/ray-kernel.md explains why its
 * shortcuts change no answer.
 *
 * It relies for speed, and never for correctness, on eyes and targets moving little between
 * calls. The work goes in stages. Each is a short loop over all the queries that are left, so
 * that waits for memory overlap and few branches are mispredicted:
 *   1. Each pair tests its last occluder, which usually still hides the target.
 *   2. Pairs that were in view and have left their fat shafts get new ones.
 *   3. The facets that the cache entries list are tested.
 *   4. The scene is searched for whatever the cache entries do not rule out. */
#pragma once

#include "sim/geometry/sight/cache_lookup.h"
#include "sim/geometry/sight/scene_search.h"

enum {
    /* Enough queries to fill a wavefront, and few enough to stay in the CPU's cache. */
    QUERIES_AT_ONCE = 256,
    /* Two eyes' work takes about as long as a fetch from memory. */
    EYES_AHEAD = 2
};

/* Merges a query's answer into its target's. */
SIMD_INLINE void los_query_report(const struct los_query *query)
{
    struct sight_target *target = query->target;
    unsigned shift = query->part * RAY_PACKET_WIDTH;
    target->open |= query->open << shift & query->points;
    target->translucent |= (query->open & query->translucent) << shift & query->points;
}

SIMD_FUNCTION static void answer_uncached(const struct scene *scene, struct sight_eye *eye,
                                          struct sight_target *target)
{
    target->open = target->translucent = 0;
    for (unsigned part = 0; part < parts_of(target->body); part++) {
        struct los_query query;
        los_query_start(&query, eye, target, part);
        unsigned segments = target->body->count - part * RAY_PACKET_WIDTH;
        query.open &= (1U << segments) - 1;
        query.entry.mesh = NO_MESH;
        query.entry.state = CACHED_OPEN;
        search_scene(scene, NULL, &query);
        los_query_report(&query);
    }
}

SIMD_INLINE void test_cached_facets(const struct scene *scene, struct sight_scratch *scratch)
{
    struct work_queue *facets = &scratch->facets;
    work_queue_reserve(facets, scratch->queries.count * CACHED_FACETS_MAX);
    uint32_t *owners = facets->owners.items, *items = facets->items.items;
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->queries.count; i++) {
        struct los_query *query = &scratch->queries.items[i];
        scratch->cached_tests.items[i].query =
            query; /* The queries may have moved as their array grew. */
        f32x8_fill(owners + count, i);
        f32x8_fill(owners + count + SIMD_WIDTH, i);
        memcpy(items + count, query->entry.facets, sizeof query->entry.facets);
        count += query->entry.count;
    }
    facets->count = count;
    test_facets(scene, scratch->cached_tests.items, facets);
}

/* Chooses the queries that must search the scene. A query is settled if all its segments are
 * blocked, or if its fat shaft speaks for the only mesh that there is. */
SIMD_INLINE void choose_unsettled(const struct scene *scene, struct sight_scratch *scratch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->queries.count; i++) {
        struct los_query *query = &scratch->queries.items[i];
        const struct packet_test *test = &scratch->cached_tests.items[i];
        query->open = (uint8_t)test->open;
        if (packet_test_has_sole_blocker(test))
            entry_set_blockers(&query->entry, test);
        query->entry_is_near =
            (query->open == 0) | (scene->sole_mesh & (query->entry.state == CACHED_FAT_SHAFT));
        scratch->chosen.items[count] = i;
        count += !query->entry_is_near;
    }
    scratch->chosen.count = count;
}

/* Runs stages 2 to 4, and stores what they learnt in the eyes' caches. */
SIMD_FUNCTION static void finish_queries(const struct scene *scene, struct sight_scratch *scratch)
{
    renew_fat_shafts(scene, scratch);
    test_cached_facets(scene, scratch);
    choose_unsettled(scene, scratch);
    array_for(index, &scratch->chosen)
        search_scene(scene, scratch, &scratch->queries.items[*index]);
    finish_searches(scene, scratch);
    array_for(query, &scratch->queries) {
        los_query_report(query);
        if (query->entry.mesh.slot != NO_INDEX && (query->entry_is_near || !query->open))
            visibility_cache_add(&query->eye->cache, scene, &query->entry);
    }
    scratch->queries.count = scratch->chosen.count = 0;
}

SIMD_INLINE void answer_batch(const struct scene *scene, struct sight_scratch *scratch,
                              struct sight_eye *eyes, size_t count)
{
    for (struct sight_eye *eye = eyes; eye < eyes + count; eye++) {
        size_t cached = eye->count < CACHED_TARGETS_MAX ? eye->count : CACHED_TARGETS_MAX;
        bool forgets = eye->forgets || !scratch;
        for (size_t i = forgets ? 0 : cached; i < eye->count; i++)
            answer_uncached(scene, eye, &eye->targets[i]);
        if (forgets)
            continue;
        if (eyes + count - eye > EYES_AHEAD && eye[EYES_AHEAD].cache)
            visibility_cache_prefetch_facets(eye[EYES_AHEAD].cache, scene);
        cache_lookup_eye(scene, scratch, eye, cached);
        if (scratch->queries.count >= QUERIES_AT_ONCE)
            finish_queries(scene, scratch);
    }
    if (scratch && scratch->queries.count > 0)
        finish_queries(scene, scratch);
}
