/* Where an observer's cone ends: a level fan of real rays from its eye, so that the picture has the
 * doors, glass and layers that its sight has. */
#pragma once

#include "sim/summaries/world_view.h"

/* Writes "fan": the x and z of each ray's end, from one edge of the cone to the other. */
void fan_write(const struct world_view *world_view, const struct observer_view *observer,
               size_t ray_count, byte_array *json);
