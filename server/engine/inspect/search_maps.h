/* The search maps in a snapshot. */
#pragma once

#include "sim/summaries/world_view.h"

/* Writes "searches": those of the `focus` observer's squad, or with no focus, as many as fit. */
void search_maps_write(const struct world_view *world_view, uint64_t focus, byte_array *json);
