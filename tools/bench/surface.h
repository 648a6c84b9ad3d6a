/* The benchmark's walkable surfaces. */
#pragma once

#include "bench/workload.h"

#include <jansson.h>

/* A model that has only the map's surface, for a `walkable` item, and the CPU time that it took. */
struct model *surface_bake(const struct model *map, double *seconds);
/* The row for footsteps over the surface. */
json_t *measure_sound_over_surface(const struct workload *workload);
