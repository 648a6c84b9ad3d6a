/* Matches one eye's memos with its targets. The same wall as last time hides most of those, and
 * that is the end of them; the others become looks. */
#pragma once

#include "sim/geometry/corridor.h"
#include "sim/geometry/trial.h"

struct recall {
    const struct scene *scene;
    struct sight_scratch *scratch;
    struct sight_eye *eye;
    struct sight_target *targets;
    size_t count;      /* of the targets that may have memos */
    size_t waiting;    /* parts of those, not yet dealt with */
    struct view *view; /* the mesh last named */
};

static inline unsigned parts_of(const struct sight_body *body)
{
    return (body->count + RAY_PACKET_WIDTH - 1) / RAY_PACKET_WIDTH;
}

LANES_INLINE void look_start(struct look *look, struct sight_eye *eye, struct sight_target *target,
                             unsigned part)
{
    look->eye = eye;
    look->target = target;
    look->part = (uint8_t)part;
    look->points = (uint8_t)((1U << target->body->count) - 1);
    look->open = ALL_SEGMENTS;
    look->translucent = 0;
    look->memo_met = false;
}

/* The index of the target that a memo is about, or NO_INDEX if it or the memo's mesh has gone. */
LANES_INLINE uint32_t recall_target(struct recall *recall, uint32_t key, struct mesh_ref mesh)
{
    uint32_t index = recall->scratch->places[key / PART_KEYS % TARGET_PLACES];
    if (index >= recall->count || recall->targets[index].body->key != key / PART_KEYS ||
        !(recall->scratch->waiting[index] >> key % PART_KEYS & 1))
        return NO_INDEX;
    if (__builtin_expect(!mesh_ref_equal(recall->view->name, mesh), 0)) {
        if (recall->scene->slots.items[mesh.slot].generation > recall->eye->cache->generation)
            return NO_INDEX;
        view_place(recall->view, recall->scene, recall->eye, mesh);
    }
    return index;
}

LANES_INLINE bool view_counts(const struct recall *recall, const struct sight_body *body)
{
    return shape_counts(recall->eye, body, recall->view->slot, recall->view->name.slot);
}

LANES_INLINE bool facet_hides(const struct recall *recall, uint32_t facet)
{
    uint16_t material = slot_facet_material(recall->view->slot, recall->view->name.instance, facet);
    return material_hides(&recall->scene->materials.items[material], &recall->eye->filter);
}

LANES_INLINE void recall_walls(struct recall *recall)
{
    struct eye_cache *cache = recall->eye->cache;
    size_t kept = 0;
    for (size_t i = 0, count = cache->wall_count; i < count; i++) {
        struct wall wall = cache->walls[i];
        uint32_t index = recall_target(recall, wall.key, wall.mesh);
        if (index == NO_INDEX)
            continue;
        const struct sight_body *body = recall->targets[index].body;
        if (__builtin_expect(!recall->view->is_wall, 0) &&
            !(view_counts(recall, body) && facet_hides(recall, wall.facet)))
            continue;
        struct ray_packet ray_packet = ray_packet_of(recall->view, body, wall.key % PART_KEYS);
        struct facet_planes planes = facet_load(recall->view->blocks, wall.facet);
        unsigned hides = ray_packet_all_hit(&ray_packet, &planes);
        cache->walls[kept] = wall;
        kept += hides;
        recall->scratch->waiting[index] ^= hides << wall.key % PART_KEYS;
    }
    cache->wall_count = (uint16_t)kept;
    recall->waiting -= kept;
}

/* Chooses the looks that need new corridors. */
LANES_INLINE void recall_memos(struct recall *recall)
{
    struct sight_scratch *scratch = recall->scratch;
    struct eye_cache *cache = recall->eye->cache;
    const struct memo *memo = eye_cache_memos(cache), *end = memo + cache->memo_count;
    for (; memo < end; memo++) {
        uint32_t index = recall_target(recall, memo->key, memo->mesh);
        if (index == NO_INDEX ||
            (!recall->view->is_wall && !view_counts(recall, recall->targets[index].body)))
            continue;
        scratch->waiting[index] ^= 1U << memo->key % PART_KEYS;
        recall->waiting--;
        size_t place = scratch->looks.count++;
        struct look *look = &scratch->looks.items[place];
        look_start(look, recall->eye, &recall->targets[index], memo->key % PART_KEYS);
        trial_start(&scratch->recalls.items[place], recall->view, look);
        look->memo = *memo;
        look->memo.age += memo->age < UINT8_MAX;
        scratch->chosen.items[scratch->chosen.count] = (uint32_t)place;
        scratch->chosen.count += needs_corridor(memo, &scratch->recalls.items[place].ray_packet);
    }
    cache->memo_count = 0;
}

LANES_INLINE void add_fresh_looks(struct recall *recall)
{
    struct sight_scratch *scratch = recall->scratch;
    for (size_t i = 0; recall->waiting > 0; i++)
        for (unsigned parts = scratch->waiting[i]; parts; parts &= parts - 1, recall->waiting--) {
            struct trial *unused = &scratch->recalls.items[scratch->looks.count];
            struct look *look = &scratch->looks.items[scratch->looks.count++];
            look_start(look, recall->eye, &recall->targets[i], (unsigned)__builtin_ctz(parts));
            look->memo.key = look->target->body->key * PART_KEYS + look->part;
            look->memo.mesh = NO_MESH;
            look->memo.state = MEMO_OPEN;
            look->memo.count = 0;
            unused->open = ALL_SEGMENTS;
            unused->blockers = NO_BLOCKERS;
        }
}

/* Takes the eye's first `count` targets. Leaves only walls in its cache. */
LANES_FUNCTION static void recall_eye(const struct scene *scene, struct sight_scratch *scratch,
                                      struct sight_eye *eye, size_t count)
{
    struct view view;
    view.name = NO_MESH;
    struct sight_target *targets = eye->targets;
    struct recall recall = {scene, scratch, eye, targets, count, .view = &view};
    for (size_t i = 0; i < count; i++) {
        const struct sight_body *body = targets[i].body;
        unsigned parts = parts_of(body);
        scratch->places[body->key % TARGET_PLACES] = (uint16_t)i;
        scratch->waiting[i] = (uint16_t)((1U << parts) - 1);
        recall.waiting += parts;
        targets[i].open = targets[i].translucent = 0;
    }
    array_reserve(&scratch->looks, scratch->looks.count + recall.waiting);
    array_reserve(&scratch->recalls, scratch->looks.count + recall.waiting);
    array_reserve(&scratch->chosen, scratch->looks.count + recall.waiting);
    if (eye->cache) {
        recall_walls(&recall);
        recall_memos(&recall);
        eye->cache->generation = scene->generation;
    }
    add_fresh_looks(&recall);
}
