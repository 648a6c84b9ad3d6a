/* Answers what it can of one eye's targets from its cache, and queues searches for the rest.
 *
 * Nothing is taken on trust: a cached facet is tested again with today's positions, placement,
 * material and filter. An entry that is matched with the wrong target therefore costs time and
 * nothing else. Entries that still serve are kept in place; the others are dropped, and their
 * searches store new ones. */
#pragma once

#include "sim/geometry/sight/search.h"

struct cache_lookup {
    const struct scene *scene;
    struct sight_scratch *scratch;
    struct sight_eye *eye;
    struct sight_target *targets;
    size_t count;                 /* how many of the targets may have entries */
    uint32_t first_number;        /* of its targets, in the scratch's places */
    bool keeps_absent;            /* entries for other targets stay */
    f32x4 at, step;               /* the eye, and how far it has moved since the last lookup */
    struct mesh_space_eye *local; /* the eye in the space of the last mesh that was named */
};

SIMD_INLINE uint32_t *place_of_key(struct sight_scratch *scratch, uint32_t body_key)
{
    return &scratch->places[body_key % TARGET_PLACES];
}

SIMD_INLINE unsigned all_parts(const struct sight_body *body)
{
    static const uint8_t by_count[SIGHT_POINTS_MAX + 1] = {0, 1, 1, 1, 3, 3, 3, 7, 7};
    return by_count[body->count];
}

SIMD_INLINE void lookup_enter_mesh(const struct cache_lookup *lookup, struct mesh_ref mesh)
{
    if (!mesh_ref_equal(lookup->local->ref, mesh))
        mesh_space_eye_place(lookup->local, lookup->scene, lookup->eye, mesh);
}

/* For a solid, a mesh that has been moved, or a facet whose effect depends on its owner or
 * material. */
SIMD_FUNCTION __attribute__((noinline)) static unsigned
examine_occluder(const struct scene *scene, struct los_query query,
                 const struct mesh_space_eye *local, uint32_t facet)
{
    if (facet == SOLID_FACET)
        return solid_blocks(scene, &query, local->ref.slot) == ALL_SEGMENTS;
    struct packet_test test;
    struct part_points points = points_of(query.target->body, query.part);
    packet_test_start(&test, local, &points);
    return facet_blocks(scene, &query, &test, facet, 0) == ALL_SEGMENTS;
}

/* Settles the pairs that their last occluder surely still hides, and drops the other occluders. */
SIMD_INLINE void test_last_occluders(struct cache_lookup *lookup, struct visibility_cache *cache)
{
    const struct mesh_space_eye *local = lookup->local;
    struct sight_scratch *scratch = lookup->scratch;
    struct sight_target *targets = lookup->targets;
    uint32_t first_number = lookup->first_number, count = (uint32_t)lookup->count;
    struct last_occluder *kept = cache->occluders;
    for (const struct last_occluder *next = kept, *end = next + cache->occluder_count; next < end;
         next++) {
        struct last_occluder occluder = *next;
        memcpy(kept, &occluder, sizeof occluder);
        uint32_t index = *place_of_key(scratch, occluder.key / PART_KEYS) - first_number;
        unsigned part = occluder.key % PART_KEYS, hides;
        if (__builtin_expect(index >= count || !(targets[index].waiting >> part & 1), 0)) {
            kept += lookup->keeps_absent & (index >= count);
            continue;
        }
        lookup_enter_mesh(lookup, occluder.blocker.mesh);
        struct sight_target *target = &targets[index];
        if (__builtin_expect(local->is_usual & (part == 0), 1)) {
            struct facet_planes planes = facet_load(local->blocks, occluder.blocker.facet);
            hides = facet_hides_body(local, &planes, target->body);
            target->waiting -= hides;
        } else {
            hides = examine_occluder(lookup->scene,
                                     (struct los_query){lookup->eye, target, (uint8_t)part}, local,
                                     occluder.blocker.facet);
            target->waiting ^= hides << part;
        }
        kept += hides;
    }
    cache->occluder_count = (uint32_t)(kept - cache->occluders);
}

/* Tests all that an entry lists. Gives true, and names it, if one of them blocks every segment. */
SIMD_INLINE bool test_list(const struct cache_lookup *lookup, const struct cache_entry *entry,
                           struct los_query *query, const struct part_points *points,
                           struct facet_ref *blocker)
{
    struct packet_test test = {0};
    unsigned open = ALL_SEGMENTS, instance = 0;
    for (const uint32_t *word = entry->words, *end = word + entry->count; word < end; word++) {
        uint32_t value = WORD_VALUE(*word);
        unsigned kind = *word >> WORD_SHIFT, hits = 0;
        if (__builtin_expect(kind == WORD_FACET, 1)) {
            hits = facet_blocks(lookup->scene, query, &test, value, open);
        } else if (kind == WORD_MESH) {
            lookup_enter_mesh(lookup, (struct mesh_ref){value, instance});
            packet_test_start(&test, lookup->local, points);
            instance = 0;
        } else if (kind == WORD_INSTANCE) {
            instance = value;
        } else {
            hits = solid_blocks(lookup->scene, query, value);
        }
        if (hits == ALL_SEGMENTS) {
            *blocker = kind == WORD_FACET ? (struct facet_ref){test.mesh, value}
                                          : (struct facet_ref){{value, 0}, SOLID_FACET};
            return true;
        }
        open &= ~hits;
    }
    query->open = (uint8_t)open;
    return false;
}

/* Queues a search for a pair that was open last time: a fat one, unless those have been too
 * crowded. */
SIMD_INLINE void search_again(const struct cache_lookup *lookup, const struct cache_entry *entry,
                              struct los_query query, const struct part_points *points)
{
    struct aabb ends = aabb_of_three(points->at);
    unsigned horizon = next_horizon(entry);
    if (horizon < HORIZON_MIN) {
        search_add(&lookup->scratch->thin, query, SEARCH_THIN, lookup->at, ends)->horizon =
            (uint8_t)(horizon + 1);
        return;
    }
    struct los_search *search =
        search_add(&lookup->scratch->fat, query, SEARCH_FAT, lookup->at, ends);
    search->horizon = (uint8_t)horizon;
    search->eyes = aabb_ahead(search->eyes, lookup->step, horizon);
    search->ends = aabb_ahead(
        ends,
        points->at[0] - f32x4_load((const float *)entry +
                                   offsetof(struct cache_entry, last_end) / sizeof(float)),
        horizon);
}

/* Answers the entry's query or queues a search for it. Says whether the entry is still of use. */
SIMD_INLINE bool use_entry(const struct cache_lookup *lookup, struct cache_entry *entry,
                           struct sight_target *target)
{
    const struct scene *scene = lookup->scene;
    struct visibility_cache *cache = lookup->eye->cache;
    const struct los_query fresh = {lookup->eye, target, entry->key % PART_KEYS, ALL_SEGMENTS};
    struct part_points points = points_of(target->body, fresh.part);
    struct aabb ends = aabb_of_three(points.at);
    bool is_complete =
        (entry->state == CACHED_FAT_SHAFT) & fat_shaft_holds(scene, entry, lookup->at, ends);
    if (!is_complete && entry->state != CACHED_BLOCKED) {
        search_again(lookup, entry, fresh, &points);
        return false;
    }
    store_three(entry->last_end, points.at[0]);
    struct los_query query = fresh;
    struct facet_ref blocker;
    if (test_list(lookup, entry, &query, &points, &blocker)) {
        /* The cache cannot grow while it is being read, so without room the entry stays. */
        if (cache->occluder_count == cache->occluder_capacity)
            return true;
        cache->occluders[cache->occluder_count++] = (struct last_occluder){entry->key, blocker};
        return false;
    }
    if (!is_complete && query.open) {
        search_add(&lookup->scratch->thin, fresh, SEARCH_THIN, lookup->at, ends);
        return false;
    }
    if (scene->moving_slots.count > 0 && query.open)
        search_add(&lookup->scratch->thin, query, SEARCH_MOVING, lookup->at, ends);
    else
        los_query_report(&query);
    return true;
}

SIMD_INLINE void use_entries(struct cache_lookup *lookup, struct visibility_cache *cache)
{
    char *entries = visibility_cache_entries(cache), *kept = entries;
    for (char *next = entries, *end = entries + cache->entry_bytes; next < end;) {
        struct cache_entry *entry = (struct cache_entry *)next;
        size_t bytes = (size_t)entry->units * ENTRY_UNIT;
        next += bytes;
        uint32_t index =
            *place_of_key(lookup->scratch, entry->key / PART_KEYS) - lookup->first_number;
        unsigned bit = 1U << entry->key % PART_KEYS;
        if (index < lookup->count && lookup->targets[index].waiting & bit) {
            lookup->targets[index].waiting ^= bit;
            if (!use_entry(lookup, entry, &lookup->targets[index]))
                continue;
        } else if (index < lookup->count || !lookup->keeps_absent) {
            continue;
        }
        entry_move(kept, entry);
        kept += bytes;
    }
    cache->entry_bytes = (uint32_t)(kept - entries);
}

SIMD_INLINE void search_parts(struct sight_scratch *scratch, struct sight_eye *eye,
                              struct sight_target *target, unsigned parts, enum search_kind kind)
{
    for (; parts; parts &= parts - 1) {
        struct los_query query = {eye, target, (uint8_t)__builtin_ctz(parts), ALL_SEGMENTS};
        struct part_points points = points_of(target->body, query.part);
        search_add(&scratch->thin, query, kind, f32x4_from(eye->at), aabb_of_three(points.at));
    }
}

/* Searches for each part that the cache knew nothing about. */
SIMD_INLINE void search_unanswered(const struct cache_lookup *lookup)
{
    struct sight_target **unanswered = lookup->scratch->unanswered;
    size_t count = 0;
    for (struct sight_target *target = lookup->targets, *end = target + lookup->count; target < end;
         target++) {
        unanswered[count] = target;
        count += target->waiting != 0;
    }
    for (size_t i = 0; i < count; i++)
        search_parts(lookup->scratch, lookup->eye, unanswered[i], unanswered[i]->waiting,
                     SEARCH_THIN);
}

/* Looks up the eye's first `count` targets. */
SIMD_FUNCTION static void cache_lookup_eye(const struct scene *scene, struct sight_scratch *scratch,
                                           struct sight_eye *eye, size_t count)
{
    ASSERT(count <= CACHED_TARGETS_MAX);
    struct mesh_space_eye local;
    mesh_space_eye_init(&local, eye);
    struct sight_target *targets = eye->targets;
    struct cache_lookup lookup = {
        scene, scratch, eye, targets, count, .at = local.world_eye, .local = &local};
    lookup.first_number = scratch->next_number + 1;
    scratch->next_number += (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        const struct sight_body *body = targets[i].body;
        ASSERT(body->count > 0 && body->count <= SIGHT_POINTS_MAX);
        *place_of_key(scratch, body->key) = lookup.first_number + (uint32_t)i;
        targets[i].waiting = (uint16_t)all_parts(body);
        targets[i].open = targets[i].translucent = 0;
    }
    struct visibility_cache *cache = eye->cache;
    if (cache) {
        if (cache->generation != scene->generation)
            visibility_cache_purge(cache, scene);
        /* Once most of the cache is about targets that have long gone, it is cleared of them. */
        size_t most_entries =
            cache->occluder_count + cache->entry_bytes / (entry_units(0) * ENTRY_UNIT);
        lookup.keeps_absent = eye->postponed > 0 && most_entries <= 4 * (eye->postponed + count);
        lookup.step = lookup.at - f32x4_load(cache->last_eye);
        memcpy(cache->last_eye, &lookup.at, sizeof cache->last_eye);
        test_last_occluders(&lookup, cache);
        use_entries(&lookup, cache);
    }
    search_unanswered(&lookup);
}
