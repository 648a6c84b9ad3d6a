/* Spreads a sound over the walkable surface, and leaves a tree of paths from cell to cell. */
#pragma once

#include "sim/senses/hearing/sound.h"

struct flood_node {
    uint32_t cell;
    uint32_t parent;  /* a node, or NO_INDEX */
    uint32_t edge;    /* the one of its parent's that leads here */
    uint16_t passage; /* how sound gets along that edge */
    bool on_rim;      /* it is beside a wall, a drop or a door, where a taut path may turn */
    float length_m, loss_db;
    float damping; /* the loss, as the factor on length that would cost as much */
};

/* A zeroed one is empty. */
struct flood {
    ARRAY(struct flood_node) nodes;
    /* What it was made from, to tell whether it still holds. */
    uint32_t start;
    double carry_m, reach_m;
    uint64_t revision, disturbances;
    /* Its nodes are found by the marks while those carry its stamp, and after that by this map. */
    uint64_t stamp;
    struct id_map nodes_by_cell;
};

struct flood_mark {
    uint64_t stamp;
    uint32_t node;
    float cost; /* 0 once the node is settled */
};

struct flood_entry {
    uint32_t node, next;
};

/* For one thread. A zeroed one is empty. */
struct flood_scratch {
    uint64_t stamp;
    ARRAY(struct flood_mark) marks; /* by cell */
    ARRAY(uint32_t) buckets;        /* each one's first entry, plus 1 */
    ARRAY(struct flood_entry) entries;
};

/* Makes it the flood of this sound from this cell, which costs nothing if it is that already. */
void flood_update(struct flood *flood, struct flood_scratch *scratch, const struct world *world,
                  const struct sound *sound, uint32_t start);
/* The node of a cell, or NO_INDEX if the sound does not get there. */
uint32_t flood_find(struct flood *flood, const struct flood_scratch *scratch, uint32_t cell);
void flood_free(struct flood *flood);
void flood_scratch_free(struct flood_scratch *scratch);

/* A path from cell to cell zigzags, and starts and ends off its line. This is a length that the
 * taut path is taken to have at least. */
static inline double flood_taut_length_m(double length_m)
{
    return greater(1, length_m * 0.92 - 1.5);
}
