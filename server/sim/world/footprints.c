#include "sim/world/footprints.h"

/* Covers the rounding of a grid's positions to floats. */
#define MARGIN_M 0.05
#define SMALLEST_CELL_M 1.0
#define CELLS_PER_BODY 32 /* at least */

void footprints_clear(struct footprints *footprints, size_t bodies, double radius_m)
{
    size_t side = 2;
    while (side * side < bodies * CELLS_PER_BODY)
        side *= 2;
    footprints->side = (uint32_t)side;
    footprints->cells_per_m = (float)(1 / greater(SMALLEST_CELL_M, 2 * (2 * radius_m + MARGIN_M)));
    footprints->cells.count = 0;
    array_extend(&footprints->cells, side * side);
}

void footprints_add(struct footprints *footprints, const struct grid *bodies, unsigned group)
{
    uint32_t side = footprints->side;
    array_for(body, &bodies->added) {
        size_t x = footprints_cell(footprints, body->x, 0) & (side - 1);
        size_t z = footprints_cell(footprints, body->z, 0) & (side - 1);
        footprints->cells.items[z * side + x] |= 1U << group;
    }
}
