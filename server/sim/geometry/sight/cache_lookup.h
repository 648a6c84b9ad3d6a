/* Matches one eye's cache entries with its present targets. Most targets are still hidden by
 * their last occluder, and need nothing more. The others become queries for the later stages.
 *
 * Nothing is taken on trust: a cached facet is tested again with today's positions, material and
 * filter. An entry that is matched with the wrong target therefore costs time and nothing else. */
#pragma once

#include "sim/geometry/sight/fat_shaft.h"
#include "sim/geometry/sight/packet_test.h"

struct cache_lookup {
    const struct scene *scene;
    struct sight_scratch *scratch;
    struct sight_eye *eye;
    struct sight_target *targets;
    size_t count;                 /* how many of the targets may have entries */
    size_t waiting;               /* how many of their parts have no answer or query yet */
    struct mesh_space_eye *local; /* the eye in the space of the last entry's mesh */
};

static inline unsigned parts_of(const struct sight_body *body)
{
    return (body->count + RAY_PACKET_WIDTH - 1) / RAY_PACKET_WIDTH;
}

SIMD_INLINE void los_query_start(struct los_query *query, struct sight_eye *eye,
                                 struct sight_target *target, unsigned part)
{
    query->eye = eye;
    query->target = target;
    query->part = (uint8_t)part;
    query->points = (uint8_t)((1U << target->body->count) - 1);
    query->open = ALL_SEGMENTS;
    query->translucent = 0;
    query->entry_is_near = false;
}

/* Gives the index of an entry's target, and moves `local` into the entry's mesh. Gives NO_INDEX
 * if the target or the mesh has gone, which drops the entry. */
SIMD_INLINE uint32_t lookup_target(struct cache_lookup *lookup, uint32_t key, struct mesh_ref mesh)
{
    uint32_t index = lookup->scratch->places[key / PART_KEYS % TARGET_PLACES];
    if (index >= lookup->count || lookup->targets[index].body->key != key / PART_KEYS ||
        !(lookup->scratch->waiting[index] >> key % PART_KEYS & 1))
        return NO_INDEX;
    if (__builtin_expect(!mesh_ref_equal(lookup->local->ref, mesh), 0)) {
        if (lookup->scene->slots.items[mesh.slot].generation > lookup->eye->cache->generation)
            return NO_INDEX;
        mesh_space_eye_place(lookup->local, lookup->scene, lookup->eye, mesh);
    }
    return index;
}

SIMD_INLINE bool mesh_counts(const struct cache_lookup *lookup, const struct sight_body *body)
{
    return shape_counts(lookup->eye, body, lookup->local->slot, lookup->local->ref.slot);
}

SIMD_INLINE bool facet_hides(const struct cache_lookup *lookup, uint32_t facet)
{
    uint16_t material =
        slot_facet_material(lookup->local->slot, lookup->local->ref.instance, facet);
    return material_hides(&lookup->scene->materials.items[material], &lookup->eye->filter);
}

/* Settles the pairs that their last occluder surely still hides, and drops the other occluders. */
SIMD_INLINE void test_last_occluders(struct cache_lookup *lookup)
{
    struct visibility_cache *cache = lookup->eye->cache;
    size_t kept = 0;
    for (size_t i = 0, count = cache->occluder_count; i < count; i++) {
        struct last_occluder occluder = cache->occluders[i];
        uint32_t index = lookup_target(lookup, occluder.key, occluder.mesh);
        if (index == NO_INDEX)
            continue;
        const struct sight_body *body = lookup->targets[index].body;
        if (__builtin_expect(!lookup->local->all_opaque, 0) &&
            !(mesh_counts(lookup, body) && facet_hides(lookup, occluder.facet)))
            continue;
        struct ray_packet packet = ray_packet_of(lookup->local, body, occluder.key % PART_KEYS);
        struct facet_planes planes = facet_load(lookup->local->blocks, occluder.facet);
        unsigned hides = ray_packet_all_hit(&packet, &planes);
        cache->occluders[kept] = occluder;
        kept += hides;
        lookup->scratch->waiting[index] ^= hides << occluder.key % PART_KEYS;
    }
    cache->occluder_count = (uint16_t)kept;
    lookup->waiting -= kept;
}

/* Makes a query of each full entry, and chooses those that need a new fat shaft. */
SIMD_INLINE void lookup_entries(struct cache_lookup *lookup)
{
    struct sight_scratch *scratch = lookup->scratch;
    struct visibility_cache *cache = lookup->eye->cache;
    const struct cache_entry *entry = visibility_cache_entries(cache),
                             *end = entry + cache->entry_count;
    for (; entry < end; entry++) {
        uint32_t index = lookup_target(lookup, entry->key, entry->mesh);
        if (index == NO_INDEX ||
            (!lookup->local->all_opaque && !mesh_counts(lookup, lookup->targets[index].body)))
            continue;
        scratch->waiting[index] ^= 1U << entry->key % PART_KEYS;
        lookup->waiting--;
        size_t place = scratch->queries.count++;
        struct los_query *query = &scratch->queries.items[place];
        los_query_start(query, lookup->eye, &lookup->targets[index], entry->key % PART_KEYS);
        packet_test_start(&scratch->cached_tests.items[place], lookup->local, query);
        query->entry = *entry;
        query->entry.age += entry->age < UINT8_MAX;
        scratch->chosen.items[scratch->chosen.count] = (uint32_t)place;
        scratch->chosen.count += needs_fat_shaft(entry, &scratch->cached_tests.items[place].packet);
    }
    cache->entry_count = 0;
}

/* Makes a query of each part that the cache knew nothing about. */
SIMD_INLINE void add_uncached_queries(struct cache_lookup *lookup)
{
    struct sight_scratch *scratch = lookup->scratch;
    for (size_t i = 0; lookup->waiting > 0; i++)
        for (unsigned parts = scratch->waiting[i]; parts; parts &= parts - 1, lookup->waiting--) {
            struct packet_test *unused = &scratch->cached_tests.items[scratch->queries.count];
            struct los_query *query = &scratch->queries.items[scratch->queries.count++];
            los_query_start(query, lookup->eye, &lookup->targets[i],
                            (unsigned)__builtin_ctz(parts));
            query->entry.key = query->target->body->key * PART_KEYS + query->part;
            query->entry.mesh = NO_MESH;
            query->entry.state = CACHED_OPEN;
            query->entry.count = 0;
            unused->open = ALL_SEGMENTS;
            unused->blockers = NO_BLOCKERS;
        }
}

/* Looks up the eye's first `count` targets. Only last occluders stay in its cache: the other
 * entries move into queries, and are stored again when those finish. */
SIMD_FUNCTION static void cache_lookup_eye(const struct scene *scene, struct sight_scratch *scratch,
                                           struct sight_eye *eye, size_t count)
{
    ASSERT(count <= CACHED_TARGETS_MAX);
    struct mesh_space_eye local;
    local.ref = NO_MESH;
    struct sight_target *targets = eye->targets;
    struct cache_lookup lookup = {scene, scratch, eye, targets, count, .local = &local};
    for (size_t i = 0; i < count; i++) {
        const struct sight_body *body = targets[i].body;
        unsigned parts = parts_of(body);
        ASSERT(parts > 0 && parts <= PART_KEYS);
        scratch->places[body->key % TARGET_PLACES] = (uint16_t)i;
        scratch->waiting[i] = (uint16_t)((1U << parts) - 1);
        lookup.waiting += parts;
        targets[i].open = targets[i].translucent = 0;
    }
    array_reserve(&scratch->queries, scratch->queries.count + lookup.waiting);
    array_reserve(&scratch->cached_tests, scratch->queries.count + lookup.waiting);
    array_reserve(&scratch->chosen, scratch->queries.count + lookup.waiting);
    if (eye->cache) {
        test_last_occluders(&lookup);
        lookup_entries(&lookup);
        eye->cache->generation = scene->generation;
    }
    add_uncached_queries(&lookup);
}
