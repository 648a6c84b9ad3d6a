/* Makes the cells of one square from the patches of floor in it. */
#pragma once

#include "sim/walkable/raster.h"
#include "sim/walkable/walkable.h"

/* Edges that lead to them are left for edges_connect to replace. */
void cells_remove(struct walkable *walkable, uint64_t square);
/* The patches are all of one square that has no cells, in ascending order of `low`. */
void cells_add(struct walkable *walkable, const struct floor_patch *patches, size_t count);
