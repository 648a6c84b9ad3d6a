/* A coarse top-down map of where bodies stand. It tells most observers, in four reads, that nothing
 * can be touching them. Cells are at least two bodies wide, so a 2 x 2 block covers all that could.
 * It wraps round, so far places share cells, which only causes a needless test. */
#pragma once

#include "sim/world/grid.h"

struct occupancy_grid {
    ARRAY(uint8_t) cells; /* a bit for each group that has a body there */
    uint32_t side;        /* a power of two */
    float cells_per_m;
};

/* Empties it, for so many bodies, none of which has a larger radius. */
void occupancy_grid_clear(struct occupancy_grid *occupancy_grid, size_t bodies, double radius_m);
void occupancy_grid_add(struct occupancy_grid *occupancy_grid, const struct grid *bodies,
                        unsigned group);

/* The offset makes truncation round down. */
static inline uint32_t occupancy_grid_cell(const struct occupancy_grid *occupancy_grid,
                                           double place_m, double shift)
{
    return (uint32_t)(int32_t)(place_m * occupancy_grid->cells_per_m + (0x1p20 + shift));
}

/* A bit for at least each group that has a body within two radii of `at`, seen from above. */
static inline unsigned occupancy_grid_near(const struct occupancy_grid *occupancy_grid,
                                           struct vec3 at)
{
    uint32_t x = occupancy_grid_cell(occupancy_grid, at.x, -0.5), side = occupancy_grid->side,
             last = side - 1;
    uint32_t z = occupancy_grid_cell(occupancy_grid, at.z, -0.5);
    const uint8_t *row = occupancy_grid->cells.items + (size_t)(z & last) * side;
    const uint8_t *next = occupancy_grid->cells.items + (size_t)((z + 1) & last) * side;
    return row[x & last] | row[(x + 1) & last] | next[x & last] | next[(x + 1) & last];
}
