#include "sim/geometry/forest.h"

enum {
    FIRST_TIER_CAPACITY = 64,
    TIER_GROWTH = 16
};

enum entry_state {
    ENTRY_ABSENT,
    ENTRY_WAITING,
    ENTRY_PLANTED
};

struct forest_entry {
    struct box box; /* as it was when its place was chosen */
    uint32_t place;
    uint8_t tier;
    uint8_t state;
};

void forest_remove(struct forest *forest, uint32_t id)
{
    if (id >= forest->entries.count)
        return;
    struct forest_entry *entry = &forest->entries.items[id];
    if (entry->state == ENTRY_PLANTED) {
        struct tree *tree = &forest->trees[entry->tier];
        tree->nodes.items[entry->place / TREE_WIDTH].leaves &= ~(1U << entry->place % TREE_WIDTH);
        tree_refit(tree, entry->place, BOX_EMPTY);
        if (--forest->counts[entry->tier] == 0)
            tree->nodes.count = 0;
    }
    entry->state = ENTRY_ABSENT;
}

void forest_put(struct forest *forest, uint32_t id, struct box box)
{
    array_extend(&forest->entries, (size_t)id + 1);
    struct forest_entry *entry = &forest->entries.items[id];
    /* A swinging door keeps its place; what has travelled would stretch its neighbours' boxes. */
    if (entry->state == ENTRY_PLANTED && box_meets(entry->box, box)) {
        tree_refit(&forest->trees[entry->tier], entry->place, box);
        return;
    }
    if (entry->state != ENTRY_WAITING) {
        forest_remove(forest, id);
        array_push(&forest->waiting, id);
    }
    *entry = (struct forest_entry){.box = box, .state = ENTRY_WAITING};
}

static void uproot(struct forest *forest, int tier)
{
    array_for(node, &forest->trees[tier].nodes)
        for (unsigned lane = 0; lane < TREE_WIDTH; lane++)
            if (node->leaves >> lane & 1)
                array_push(&forest->scratch,
                           (struct tree_item){tree_lane_box(node, lane), node->children[lane]});
    forest->trees[tier].nodes.count = 0;
    forest->counts[tier] = 0;
}

static void plant(struct forest *forest, int tier)
{
    struct tree *tree = &forest->trees[tier];
    tree_build(tree, forest->scratch.items, forest->scratch.count);
    forest->counts[tier] = forest->scratch.count;
    for (uint32_t place = 0; place < tree->nodes.count * TREE_WIDTH; place++) {
        const struct tree_node *node = &tree->nodes.items[place / TREE_WIDTH];
        unsigned lane = place % TREE_WIDTH;
        if (node->leaves >> lane & 1)
            forest->entries.items[node->children[lane]] = (struct forest_entry){
                tree_lane_box(node, lane), place, (uint8_t)tier, ENTRY_PLANTED};
    }
}

void forest_commit(struct forest *forest)
{
    forest->scratch.count = 0;
    array_for(id, &forest->waiting) {
        struct forest_entry *entry = &forest->entries.items[*id];
        if (entry->state == ENTRY_WAITING) {
            array_push(&forest->scratch, (struct tree_item){entry->box, *id});
            entry->state = ENTRY_PLANTED; /* so that one listed twice is taken once */
        }
    }
    forest->waiting.count = 0;
    if (forest->scratch.count == 0)
        return;

    int tier = 0;
    uproot(forest, tier);
    for (size_t capacity = FIRST_TIER_CAPACITY;
         forest->scratch.count > capacity && tier + 1 < FOREST_TIERS; capacity *= TIER_GROWTH)
        uproot(forest, ++tier);
    plant(forest, tier);
}

void forest_free(struct forest *forest)
{
    for (int tier = 0; tier < FOREST_TIERS; tier++)
        tree_free(&forest->trees[tier]);
    array_free(&forest->entries);
    array_free(&forest->waiting);
    array_free(&forest->scratch);
}
