/* Fat shafts prove that clear segments are still clear, without a traversal.
 *
 * A fat shaft is the convex hull of two boxes: one round where the eye is heading, and one round
 * where the target is. One traversal lists every facet of a mesh that may reach into it. While
 * the eye and the target's points stay in their boxes, every segment between them is inside the
 * hull, so the list stands in for the whole mesh. The guess about their motion decides only how
 * long that lasts.
 *
 * It joins shaft culling (Haines and Wallace, 1991) with the fat boxes of dynamic AABB trees. */
#pragma once

#include "sim/geometry/sight/ray_packet.h"
#include "sim/geometry/sight/wavefront.h"

/* The boxes are widened by this fraction of the expected travel, to allow for turning. */
#define SWERVE_FRACTION 0.1F

/* For how many samples a fat shaft is planned to last. A longer one is renewed less often but holds
 * more facets. Below the minimum it would cost more than the traversals that it saves. */
enum {
    HORIZON_MIN = 2,
    HORIZON_FIRST = 8,
    HORIZON_MAX = 16
};

/* Reads one float past the corners, into a lane that is ignored. */
SIMD_INLINE struct aabb aabb_load(const float corners[2][3])
{
    struct aabb box;
    memcpy(&box.min, corners, sizeof box.min);
    memcpy(&box.max, (const char *)corners + sizeof *corners, sizeof box.max);
    return box;
}

SIMD_INLINE void store_three(float three[3], f32x4 a)
{
    memcpy(three, &a, 3 * sizeof *three);
}

SIMD_INLINE void aabb_store(float corners[2][3], struct aabb box)
{
    store_three(corners[0], box.min);
    store_three(corners[1], box.max);
}

/* True if the segments have left the entry's fat shaft, or if it has none and one may fit. This
 * is the check that the list's safety rests on. */
SIMD_INLINE bool needs_fat_shaft(const struct cache_entry *entry, const struct ray_packet *packet)
{
    bool inside = aabb_holds(aabb_load(entry->eyes), ray_packet_eye_box(packet)) &
                  aabb_holds(aabb_load(entry->ends), ray_packet_ends_box(packet));
    return ((entry->state == CACHED_FAT_SHAFT) & !inside) |
           ((entry->state == CACHED_OPEN) & (entry->horizon >= HORIZON_MIN));
}

SIMD_INLINE void note_traversal(struct cache_entry *entry, const struct ray_packet *packet)
{
    entry->age = 0;
    store_three(entry->traversed_eye, packet->eye);
    store_three(entry->traversed_end, aabb_center(ray_packet_ends_box(packet)));
}

/* Widens a box to hold where it will be for the next `horizon` samples, if it goes on much as it
 * has since it was at `before`. */
SIMD_INLINE struct aabb aabb_ahead(struct aabb box, const float before[3],
                                   const struct cache_entry *entry, float tolerance)
{
    ASSERT(entry->age > 0);
    f32x4 travel = (aabb_center(box) - (f32x4){before[0], before[1], before[2], 0}) *
                   ((float)entry->horizon / (float)entry->age);
    struct aabb ahead = aabb_join(box, (struct aabb){box.min + travel, box.max + travel});
    return aabb_widen(ahead,
                      f32x4_largest(f32x4_abs(travel)) * SWERVE_FRACTION + f32x4_all(tolerance));
}

/* In each lane, a × that edge's value + b × the face's value. */
SIMD_INLINE f32x8 mix(f32x8 a, f32x8 b, f32x8 values)
{
    return f32x8_mul_add(a, values, f32x8_mul(b, f32x8_firsts(values)));
}

/* True only if the facet surely lies outside the fat shaft. It looks for a separating plane: the
 * facet's own, or one that passes through an edge and runs along the shaft.
 *
 * With f the depth inside an edge and s the height above the face, a f + b s is at least 0 all
 * over the facet for any a >= 0 and any b. If it is below 0 all over both boxes, it is so over
 * their hull. The choice of a and b therefore need not be exact. */
SIMD_INLINE bool fat_shaft_avoids(const struct fat_shaft *fat_shaft,
                                  const struct facet_planes *planes)
{
    f32x8 start = planes_at(planes, &fat_shaft->centers[0]);
    f32x8 end = planes_at(planes, &fat_shaft->centers[1]), change = f32x8_sub(end, start);
    f32x8 rise = f32x8_firsts(change), direction = f32x8_signs(rise);
    f32x8 a = f32x8_with_firsts(f32x8_xor(rise, direction), f32x8_all(0));
    f32x8 b =
        f32x8_xor(f32x8_with_firsts(change, f32x8_all(1)),
                  f32x8_xor(f32x8_with_firsts(direction, f32x8_signs(start)), f32x8_all(-0.0F)));
    struct facet_planes sizes = {f32x8_abs(mix(a, b, planes->x)), f32x8_abs(mix(a, b, planes->y)),
                                 f32x8_abs(mix(a, b, planes->z)), mix(a, b, start)};
    f32x8 max = planes_at(&sizes, &fat_shaft->halves[0]);
    sizes.offset = mix(a, b, end);
    max = f32x8_max(max, planes_at(&sizes, &fat_shaft->halves[1]));
    unsigned parting =
        f32x8_below(max, f32x8_mul(f32x8_add(a, f32x8_abs(b)), f32x8_all(fat_shaft->margin)));
    return ((parting & 0x0f) != 0) + ((parting & 0xf0) != 0) > planes->twins;
}

/* Chooses the boxes of a query's new fat shaft, and prepares the traversal that lists its
 * facets. */
SIMD_INLINE void fat_shaft_plan(const struct scene *scene, struct sight_scratch *scratch,
                                size_t index, uint32_t query)
{
    struct cache_entry *entry = &scratch->queries.items[query].entry;
    const struct ray_packet *packet = &scratch->cached_tests.items[query].packet;
    struct aabb eyes =
        aabb_ahead(ray_packet_eye_box(packet), entry->traversed_eye, entry, packet->tolerance);
    struct aabb ends =
        aabb_ahead(ray_packet_ends_box(packet), entry->traversed_end, entry, packet->tolerance);
    scratch->fat_shafts[index] = (struct fat_shaft){
        {aabb_center(eyes), aabb_center(ends)},
        {(eyes.max - eyes.min) * 0.5F, (ends.max - ends.min) * 0.5F},
        scratch->cached_tests.items[query].blocks,
        entry,
        -2 * (packet->tolerance + aabb_reach(aabb_join(eyes, ends)) * PLANE_ROUNDING)};
    scratch->members[index] = wavefront_member_of(mesh_of_ref(scene, entry->mesh), eyes, ends);
    aabb_store(entry->eyes, eyes);
    aabb_store(entry->ends, ends);
    entry->count = 0;
    note_traversal(entry, packet);
}

/* Adds each queued facet to its fat shaft's cache entry, unless it lies outside the shaft. */
SIMD_INLINE void fat_shafts_list_facets(struct sight_scratch *scratch)
{
    uint32_t *owners = scratch->facets.owners.items, *facets = scratch->facets.items.items;
    size_t count = scratch->facets.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        facet_prefetch(scratch->fat_shafts[owners[i]].blocks, facets[i]);
    for (size_t i = 0; i < count; i++) {
        const struct fat_shaft *fat_shaft = &scratch->fat_shafts[owners[i]];
        struct facet_planes planes = facet_load(fat_shaft->blocks, facets[i]);
        owners[kept] = owners[i];
        facets[kept] = facets[i];
        kept += !fat_shaft_avoids(fat_shaft, &planes);
    }
    for (size_t i = 0; i < kept; i++) {
        struct cache_entry *entry = scratch->fat_shafts[owners[i]].entry;
        if (entry->count < CACHED_FACETS_MAX)
            entry->facets[entry->count++] = facets[i];
        else /* The entry has no room for more facets, so this traversal can end. */
            scratch->members[owners[i]].wanted = 0;
    }
}

/* A list that overflowed is incomplete, so it is thrown away and the next shaft is made shorter.
 * After a short list, the next shaft is made longer. */
SIMD_INLINE void fat_shaft_conclude(struct cache_entry *entry, bool fits)
{
    entry->state = fits ? CACHED_FAT_SHAFT : CACHED_OPEN;
    if (fits) {
        entry->horizon +=
            2 * ((entry->count <= CACHED_FACETS_MAX / 3) & (entry->horizon < HORIZON_MAX));
    } else {
        entry->count = 0;
        entry->horizon /= 2;
    }
}

/* Gives each chosen query a new fat shaft, or none if too many facets reach into it. */
SIMD_FUNCTION static void renew_fat_shafts(const struct scene *scene, struct sight_scratch *scratch)
{
    for (size_t first = 0; first < scratch->chosen.count; first += SEARCHES_MAX) {
        const uint32_t *queries = scratch->chosen.items + first;
        size_t left = scratch->chosen.count - first;
        size_t count = left < SEARCHES_MAX ? left : SEARCHES_MAX;
        for (size_t i = 0; i < count; i++)
            fat_shaft_plan(scene, scratch, i, queries[i]);
        wavefront_start(scratch, count);
        while (wavefront_next(scratch))
            fat_shafts_list_facets(scratch);
        for (size_t i = 0; i < count; i++)
            fat_shaft_conclude(&scratch->queries.items[queries[i]].entry,
                               scratch->members[i].wanted);
    }
}
