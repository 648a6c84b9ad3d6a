/* Tests a query's segments against a whole mesh, by traversing its BVH, and updates the query's
 * cache entry with what was found. Which mesh an entry follows affects only speed. */
#pragma once

#include "sim/geometry/sight/fat_shaft.h"
#include "sim/geometry/sight/packet_test.h"

/* An entry follows one mesh: the one that costs most to traverse, or one that blocks all
 * segments and has at least a sixteenth as many facets. */
SIMD_INLINE bool deserves_entry(const struct scene *scene, const struct packet_test *test)
{
    const struct cache_entry *entry = &test->query->entry;
    if (entry->mesh.slot == NO_INDEX)
        return true;
    uint32_t facets = mesh_of_ref(scene, test->mesh)->facet_count;
    uint32_t cached = mesh_of_ref(scene, entry->mesh)->facet_count;
    if (test->open == 0)
        return facets * UINT64_C(16) > cached;
    return facets > cached * (entry->state == CACHED_BLOCKED ? UINT64_C(16) : 1);
}

SIMD_INLINE void update_entry(const struct scene *scene, const struct packet_test *test)
{
    struct cache_entry *entry = &test->query->entry;
    bool same = mesh_ref_equal(entry->mesh, test->mesh);
    if (!same && !deserves_entry(scene, test))
        return;
    bool crowded = same && entry->state == CACHED_OPEN && entry->horizon < HORIZON_FIRST;
    entry->horizon = crowded ? entry->horizon + 1 : HORIZON_FIRST;
    entry->mesh = test->mesh;
    entry->state = CACHED_OPEN;
    entry->count = 0;
    if (test->open == 0)
        entry_set_blockers(entry, test);
    note_traversal(entry, &test->packet);
    test->query->entry_is_near = true;
}

/* Runs the queued searches as one wavefront. */
SIMD_FUNCTION static void finish_searches(const struct scene *scene, struct sight_scratch *scratch)
{
    size_t count = scratch->search_count;
    wavefront_start(scratch, count);
    while (wavefront_next(scratch)) {
        test_facets(scene, scratch->searches, &scratch->facets);
        for (size_t i = 0; i < scratch->facets.count; i++) {
            uint32_t owner = scratch->facets.owners.items[i];
            scratch->members[owner].wanted = scratch->searches[owner].open ? EVERY_CHILD : 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        scratch->searches[i].query->open &= scratch->searches[i].open;
        update_entry(scene, &scratch->searches[i]);
    }
    scratch->search_count = 0;
}

SIMD_FUNCTION static void search_mesh_now(const struct scene *scene,
                                          const struct mesh_space_eye *local,
                                          struct los_query *query)
{
    struct packet_test test;
    packet_test_start(&test, local, query);
    test.open = query->open;
    struct shaft shaft =
        shaft_between(ray_packet_eye_box(&test.packet), ray_packet_ends_box(&test.packet));
    struct traversal traversal;
    traversal_start(&traversal, &local->placement->mesh->bvh);
    for (unsigned count; test.open && (count = traversal_next(&traversal, &shaft)) > 0;)
        for (unsigned i = 0; i < count && test.open; i++)
            test_facet(scene, &test, traversal.leaves[i]);
    query->open = (uint8_t)test.open;
}

/* With a scratch, the search is only queued, and finish_searches gives the answer. A mesh that
 * the query's fat shaft speaks for is skipped, since its listed facets have been tested. */
SIMD_FUNCTION static void search_mesh(const struct scene *scene, struct sight_scratch *scratch,
                                      struct los_query *query, struct mesh_ref ref)
{
    bool cached = mesh_ref_equal(query->entry.mesh, ref);
    query->entry_is_near |= cached;
    if (cached && query->entry.state == CACHED_FAT_SHAFT)
        return;
    struct mesh_space_eye local;
    mesh_space_eye_place(&local, scene, query->eye, ref);
    if (!scratch) {
        search_mesh_now(scene, &local, query);
        return;
    }
    ASSERT(scratch->search_count < SEARCHES_MAX);
    struct packet_test *test = &scratch->searches[scratch->search_count];
    packet_test_start(test, &local, query);
    scratch->members[scratch->search_count++] =
        wavefront_member_of(local.placement->mesh, ray_packet_eye_box(&test->packet),
                            ray_packet_ends_box(&test->packet));
    if (scratch->search_count == SEARCHES_MAX)
        finish_searches(scene, scratch);
}
