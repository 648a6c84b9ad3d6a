/* The walkable surface for the viewer. */
#pragma once

#include "sim/summaries/world_view.h"

/* If the world has a tile, adds to a snapshot "surface", a text that changes whenever the tiles do,
 * and "links", a list of [from, to]. */
void surface_write(const struct world_view *world_view, byte_array *json);
/* As triangles_write, for all the tiles where they are placed. Each triangle faces up. */
void surface_write_triangles(const struct world_view *world_view, uint64_t from, byte_array *bytes);
