/* Which cells of the surface are worth measuring, and which storey each is on. */
#pragma once

#include "coverage/coverage.h"

struct world;

/* Lists the cells in order of square, as never detected. It leaves out small islands where nobody
 * stands, such as the tops of walls and crates. */
void places_list(const struct world *world, struct coverage *coverage);
/* Makes one storey unless some floor lies above other floor, and adds up each storey's areas. */
void places_find_storeys(struct coverage *coverage);
size_t places_storey_at(const struct coverage *coverage, double height_m);
