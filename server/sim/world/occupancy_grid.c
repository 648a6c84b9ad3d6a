#include "sim/world/occupancy_grid.h"

/* Covers the rounding of a grid's positions to floats. */
#define MARGIN_M 0.05
#define SMALLEST_CELL_M 1.0
#define CELLS_PER_BODY 32 /* at least */

void occupancy_grid_clear(struct occupancy_grid *occupancy_grid, size_t bodies, double radius_m)
{
    size_t side = 2;
    while (side * side < bodies * CELLS_PER_BODY)
        side *= 2;
    occupancy_grid->side = (uint32_t)side;
    occupancy_grid->cells_per_m =
        (float)(1 / greater(SMALLEST_CELL_M, 2 * (2 * radius_m + MARGIN_M)));
    occupancy_grid->cells.count = 0;
    array_extend(&occupancy_grid->cells, side * side);
}

void occupancy_grid_add(struct occupancy_grid *occupancy_grid, const struct grid *bodies,
                        unsigned group)
{
    uint32_t side = occupancy_grid->side;
    array_for(body, &bodies->added) {
        size_t x = occupancy_grid_cell(occupancy_grid, body->x, 0) & (side - 1);
        size_t z = occupancy_grid_cell(occupancy_grid, body->z, 0) & (side - 1);
        occupancy_grid->cells.items[z * side + x] |= 1U << group;
    }
}
