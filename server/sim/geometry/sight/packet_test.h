/* Tests a query's segments against facets and applies their materials. Floats decide the clear
 * cases. Where they are uncertain, the exact test of segment.h decides. */
#pragma once

#include "sim/geometry/sight/ray_packet.h"

enum {
    /* Testing this many facets takes about as long as a fetch from memory. */
    PREFETCH_AHEAD = 12
};

#define NO_BLOCKERS ((f32x4_mask){-1, -1, -1, -1})

SIMD_INLINE void packet_test_start(struct packet_test *test, const struct mesh_space_eye *local,
                                   struct los_query *query)
{
    test->packet = ray_packet_of(local, query->target->body, query->part);
    test->blocks = local->blocks;
    test->query = query;
    test->mesh = local->ref;
    test->open = ALL_SEGMENTS;
    test->examined = local->all_opaque ? 0 : ALL_SEGMENTS;
    test->blockers = NO_BLOCKERS;
}

/* Applies a material to the segments that cross it, and gives those that it blocks. */
static inline unsigned cross_material(const struct scene *scene, struct los_query *query,
                                      uint32_t index, unsigned segments)
{
    const struct material *material = &scene->materials.items[index];
    if (!(material->layers & query->eye->filter.layers))
        return 0;
    if (material->sight > 0 && material->sight < 1)
        query->translucent |= segments;
    return material->sight > 0 ? 0 : segments;
}

/* The slow path: decides the uncertain segments exactly and looks up the facet's material. Gives
 * the segments that it blocks. */
__attribute__((noinline)) static unsigned examine_facet(const struct scene *scene,
                                                        const struct packet_test *test,
                                                        uint32_t facet, unsigned hits,
                                                        unsigned uncertain)
{
    const struct slot *slot = &scene->slots.items[test->mesh.slot];
    struct los_query *query = test->query;
    for (unsigned segment = 0; segment < RAY_PACKET_WIDTH; segment++)
        if (uncertain >> segment & 1 &&
            trace_hits_facet(slot, test->mesh.instance, facet, query->eye->at,
                             *segment_end(query->target->body, query->part, segment)))
            hits |= 1U << segment;
    return cross_material(scene, query, slot_facet_material(slot, test->mesh.instance, facet),
                          hits);
}

SIMD_INLINE void test_facet(const struct scene *scene, struct packet_test *test, uint32_t facet)
{
    /* For each set of hits, the lanes of `blockers` that take this facet. */
    static const f32x4_mask blocker_places[ALL_SEGMENTS + 1] = {
        {0, 0, 0, 0},  {-1, 0, 0, 0},  {0, -1, 0, 0},  {-1, -1, 0, 0},
        {0, 0, -1, 0}, {-1, 0, -1, 0}, {0, -1, -1, 0}, {-1, -1, -1, -1}};
    struct facet_planes planes = facet_load(test->blocks, facet);
    struct packet_verdict verdict = ray_packet_against(&test->packet, &planes);
    unsigned hits = verdict.hits, uncertain = test->open & ~(verdict.hits | verdict.misses);
    if (__builtin_expect((uncertain | (hits & test->examined)) != 0, 0))
        hits = examine_facet(scene, test, facet, hits, uncertain);
    test->open &= ~hits;
    test->blockers ^= (test->blockers ^ (int32_t)facet) & blocker_places[hits];
}

SIMD_FUNCTION static void test_facets(const struct scene *scene, struct packet_test *tests,
                                      const struct work_queue *facets)
{
    const uint32_t *owners = facets->owners.items, *items = facets->items.items;
    size_t count = facets->count;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count)
            facet_prefetch(tests[owners[i + PREFETCH_AHEAD]].blocks, items[i + PREFETCH_AHEAD]);
        test_facet(scene, &tests[owners[i]], items[i]);
    }
}

static inline bool packet_test_has_sole_blocker(const struct packet_test *test)
{
    return test->blockers[RAY_PACKET_WIDTH] != -1;
}

/* Caches the facets that blocked a test whose segments are all blocked. */
static inline void entry_set_blockers(struct cache_entry *entry, const struct packet_test *test)
{
    ASSERT(test->open == 0);
    memcpy(entry->facets, &test->blockers, RAY_PACKET_WIDTH * sizeof *entry->facets);
    entry->state = CACHED_BLOCKED;
    entry->count = packet_test_has_sole_blocker(test) ? 1 : RAY_PACKET_WIDTH;
    if (packet_test_has_sole_blocker(test))
        entry->facets[0] = (uint32_t)test->blockers[RAY_PACKET_WIDTH];
}
