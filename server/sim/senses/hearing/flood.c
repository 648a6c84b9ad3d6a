/* Dijkstra's algorithm, with a queue of buckets (Dial, 1969), as far as the sound can carry. So its
 * cost follows what the sound reaches, and not the size of the level.
 *
 * A path's cost is its length times what its losses are worth, so a long way round beats a shut
 * door, and a short way through a curtain beats the long way round. Turns are not counted here:
 * corners.c finds them. Buckets are in the ratio of 1 to 1.008, and nodes within one are taken in
 * an order that depends only on the order of the edges. */
#include "sim/senses/hearing/flood.h"

#include "sim/world/passages.h"

/* Each cell keeps one path, which must serve the cells beyond it too. Costing it as if it went this
 * much further keeps a shut door beside the sound from beating the open way to the same place. */
#define LOOK_AHEAD_M 10.0F
/* Bounds the costs, and so the buckets. It is 140 dB. */
#define CARRY_MAX_M 1e7

enum {
    BUCKET_SHIFT = 16,  /* of a float's bits, which leaves 128 to each doubling */
    BUCKETS = 128 * 26, /* enough for LOOK_AHEAD_M × CARRY_MAX_M */
    EDGES_IN_THE_OPEN = 8
};

struct flooding {
    struct flood *flood;
    struct flood_scratch *scratch;
    const struct world *world;
    uint32_t bucket, last_bucket;
};

static uint32_t cost_bits(float cost)
{
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return bits >> BUCKET_SHIFT;
}

static inline void enqueue(struct flooding *flooding, uint32_t node, float cost)
{
    struct flood_scratch *scratch = flooding->scratch;
    uint32_t bucket = cost_bits(cost) - cost_bits(LOOK_AHEAD_M);
    ASSERT(bucket >= flooding->bucket && bucket < BUCKETS);
    array_push(&scratch->entries, (struct flood_entry){node, scratch->buckets.items[bucket]});
    scratch->buckets.items[bucket] = (uint32_t)scratch->entries.count;
    flooding->last_bucket = bucket > flooding->last_bucket ? bucket : flooding->last_bucket;
}

/* Takes a path to a cell if it is the best so far and can still be heard. */
static inline void offer(struct flooding *flooding, const struct flood_node *node)
{
    struct flood *flood = flooding->flood;
    struct flood_mark *mark = &flooding->scratch->marks.items[node->cell];
    float cost = (node->length_m + LOOK_AHEAD_M) * node->damping;
    double taut_m = flood_taut_length_m(node->length_m);
    bool is_new = mark->stamp != flood->stamp;
    if ((!is_new && cost >= mark->cost) || taut_m * node->damping >= flood->carry_m ||
        taut_m > flood->reach_m)
        return;
    if (is_new) {
        *mark = (struct flood_mark){flood->stamp, (uint32_t)flood->nodes.count};
        (void)array_add(&flood->nodes);
        __builtin_prefetch(flooding->world->walkable.cells.items[node->cell].edges.items);
    }
    flood->nodes.items[mark->node] = *node;
    mark->cost = cost;
    enqueue(flooding, mark->node, cost);
}

/* A cell's middle may be inside a door. The edges into and out of it then both cross that door,
 * which must count once. */
static void add_loss(struct flood_node *next, unsigned passage_before)
{
    double loss_db = passage_loss_db(next->passage) - passage_loss_db(passage_before);
    if (loss_db <= 0)
        return;
    next->loss_db += (float)loss_db;
    next->damping = (float)lesser(carry_m(next->loss_db), CARRY_MAX_M);
}

static void settle(struct flooding *flooding, uint32_t index)
{
    const struct flood_node from = flooding->flood->nodes.items[index];
    const struct walkable_cell *cell = &flooding->world->walkable.cells.items[from.cell];
    const struct flood_mark *marks = flooding->scratch->marks.items;
    uint64_t stamp = flooding->flood->stamp;
    bool on_rim = cell->edges.count != EDGES_IN_THE_OPEN || from.passage != PASSAGE_KNOWN;
    for (uint32_t i = 0; i < cell->edges.count; i++) {
        const struct walkable_edge *edge = &cell->edges.items[i];
        float length_m = from.length_m + edge->length_m;
        if (marks[edge->to].stamp == stamp &&
            marks[edge->to].cost <= (length_m + LOOK_AHEAD_M) * from.damping)
            continue;
        unsigned passage = passage_sound(flooding->world, cell, edge);
        struct flood_node next = {edge->to, index,        i,           (uint16_t)passage, false,
                                  length_m, from.loss_db, from.damping};
        if (passage != PASSAGE_KNOWN) {
            on_rim = true;
            add_loss(&next, from.passage);
        }
        offer(flooding, &next);
    }
    flooding->flood->nodes.items[index].on_rim = on_rim;
}

static void run(struct flooding *flooding)
{
    struct flood_scratch *scratch = flooding->scratch;
    for (; flooding->bucket <= flooding->last_bucket; flooding->bucket++)
        for (uint32_t *first = &scratch->buckets.items[flooding->bucket]; *first != 0;) {
            struct flood_entry entry = scratch->entries.items[*first - 1];
            *first = entry.next;
            struct flood_mark *mark =
                &scratch->marks.items[flooding->flood->nodes.items[entry.node].cell];
            if (mark->cost == 0)
                continue;
            mark->cost = 0;
            settle(flooding, entry.node);
        }
}

/* Nothing tells what has moved onto a link, so a flood that meets one is made again. */
static bool is_undisturbed(const struct flood *flood, const struct walkable *walkable)
{
    if (flood->disturbances == walkable->disturbances)
        return true;
    array_for(node, &flood->nodes) {
        const struct walkable_cell *cell = &walkable->cells.items[node->cell];
        size_t count = cell->edges.count;
        if (cell->disturbed > flood->disturbances ||
            (count > 0 && cell->edges.items[count - 1].kind >= WALKABLE_LINK))
            return false;
    }
    return true;
}

void flood_update(struct flood *flood, struct flood_scratch *scratch, const struct world *world,
                  const struct sound *sound, uint32_t start)
{
    const struct walkable *walkable = &world->walkable;
    double carry = lesser(carry_m(sound->loudness_db - sound->quietest_db), CARRY_MAX_M);
    /* An ear's zone bounds the straight distance, and a way round is seldom twice as long. */
    double reach_m = 2 * sound->reach_m + LOOK_AHEAD_M;
    bool holds = flood->revision == walkable->revision && flood->start == start &&
                 flood->carry_m == carry && flood->reach_m == reach_m &&
                 is_undisturbed(flood, walkable);
    flood->disturbances = walkable->disturbances;
    if (holds)
        return;
    flood->nodes.count = scratch->entries.count = 0;
    flood->start = start;
    flood->carry_m = carry;
    flood->reach_m = reach_m;
    flood->revision = walkable->revision;
    flood->stamp = ++scratch->stamp;
    id_map_clear(&flood->nodes_by_cell);
    array_extend(&scratch->marks, walkable->cells.count);
    array_extend(&scratch->buckets, BUCKETS);
    struct flooding flooding = {flood, scratch, world};
    offer(&flooding, &(struct flood_node){start, NO_INDEX, .passage = PASSAGE_KNOWN, .damping = 1});
    run(&flooding);
}

uint32_t flood_find(struct flood *flood, const struct flood_scratch *scratch, uint32_t cell)
{
    if (flood->stamp == scratch->stamp) {
        const struct flood_mark *mark = &scratch->marks.items[cell];
        return mark->stamp == flood->stamp ? mark->node : NO_INDEX;
    }
    for (size_t i = flood->nodes_by_cell.count; i < flood->nodes.count; i++)
        id_map_put(&flood->nodes_by_cell, flood->nodes.items[i].cell + UINT64_C(1), (uint32_t)i);
    return id_map_find(&flood->nodes_by_cell, cell + UINT64_C(1));
}

void flood_free(struct flood *flood)
{
    array_free(&flood->nodes);
    id_map_free(&flood->nodes_by_cell);
    *flood = (struct flood){0};
}

void flood_scratch_free(struct flood_scratch *scratch)
{
    array_free(&scratch->marks);
    array_free(&scratch->buckets);
    array_free(&scratch->entries);
}
