#include "sim/geometry/tlas.h"

enum {
    FIRST_TIER_CAPACITY = 64, /* two levels of nodes, which are cheap to rebuild in every frame */
    TIER_GROWTH = 16          /* large, because every ray traverses every tier */
};

enum entry_state {
    ENTRY_ABSENT,
    ENTRY_WAITING,
    ENTRY_IN_TREE
};

struct tlas_entry {
    struct aabb box; /* as it was when its place was chosen */
    uint32_t place;
    uint8_t tier;
    uint8_t state;
};

void tlas_remove(struct tlas *tlas, uint32_t id)
{
    if (id >= tlas->entries.count)
        return;
    struct tlas_entry *entry = &tlas->entries.items[id];
    if (entry->state == ENTRY_IN_TREE) {
        struct bvh *bvh = &tlas->bvhs[entry->tier];
        ASSERT(tlas->counts[entry->tier] > 0);
        bvh->nodes.items[entry->place / BVH_WIDTH].leaves &= ~(1U << entry->place % BVH_WIDTH);
        bvh_refit(bvh, entry->place, AABB_EMPTY);
        if (--tlas->counts[entry->tier] == 0)
            bvh->nodes.count = 0;
    }
    entry->state = ENTRY_ABSENT;
}

void tlas_put(struct tlas *tlas, uint32_t id, struct aabb box)
{
    array_extend(&tlas->entries, (size_t)id + 1);
    struct tlas_entry *entry = &tlas->entries.items[id];
    /* A box that stays near, such as a swinging door's, is refitted in place. One that has
     * travelled would stretch its ancestors' boxes, so it is inserted again. */
    if (entry->state == ENTRY_IN_TREE && aabb_meets(entry->box, box)) {
        bvh_refit(&tlas->bvhs[entry->tier], entry->place, box);
        return;
    }
    if (entry->state != ENTRY_WAITING) {
        tlas_remove(tlas, id);
        array_push(&tlas->waiting, id);
    }
    *entry = (struct tlas_entry){.box = box, .state = ENTRY_WAITING};
}

/* Empties a tier into `scratch`. */
static void take_tier(struct tlas *tlas, int tier)
{
    array_for(node, &tlas->bvhs[tier].nodes)
        for (unsigned lane = 0; lane < BVH_WIDTH; lane++)
            if (node->leaves >> lane & 1)
                array_push(&tlas->scratch,
                           (struct bvh_item){bvh_lane_aabb(node, lane), node->children[lane]});
    tlas->bvhs[tier].nodes.count = 0;
    tlas->counts[tier] = 0;
}

/* Builds a tier from `scratch`. */
static void build_tier(struct tlas *tlas, int tier)
{
    struct bvh *bvh = &tlas->bvhs[tier];
    bvh_build(bvh, tlas->scratch.items, tlas->scratch.count);
    tlas->counts[tier] = tlas->scratch.count;
    for (uint32_t place = 0; place < bvh->nodes.count * BVH_WIDTH; place++) {
        const struct bvh_node *node = &bvh->nodes.items[place / BVH_WIDTH];
        unsigned lane = place % BVH_WIDTH;
        if (node->leaves >> lane & 1)
            tlas->entries.items[node->children[lane]] =
                (struct tlas_entry){bvh_lane_aabb(node, lane), place, (uint8_t)tier, ENTRY_IN_TREE};
    }
}

void tlas_commit(struct tlas *tlas)
{
    tlas->scratch.count = 0;
    array_for(id, &tlas->waiting) {
        struct tlas_entry *entry = &tlas->entries.items[*id];
        if (entry->state == ENTRY_WAITING) {
            array_push(&tlas->scratch, (struct bvh_item){entry->box, *id});
            entry->state = ENTRY_IN_TREE; /* so that one listed twice is taken once */
        }
    }
    tlas->waiting.count = 0;
    if (tlas->scratch.count == 0)
        return;

    int tier = 0;
    take_tier(tlas, tier);
    for (size_t capacity = FIRST_TIER_CAPACITY;
         tlas->scratch.count > capacity && tier + 1 < TLAS_TIERS; capacity *= TIER_GROWTH)
        take_tier(tlas, ++tier);
    build_tier(tlas, tier);
}

void tlas_free(struct tlas *tlas)
{
    for (int tier = 0; tier < TLAS_TIERS; tier++)
        bvh_free(&tlas->bvhs[tier]);
    array_free(&tlas->entries);
    array_free(&tlas->waiting);
    array_free(&tlas->scratch);
}
