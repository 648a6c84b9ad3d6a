/* A fingerprint of a world's state, which shows a drift that no event has shown yet. */
#pragma once

#include "sim/sim.h"

/* Covers a share of the entities and their beliefs, another in each frame, so that no frame pays
 * for all. `scratch` only saves allocations. */
uint64_t state_hash(const struct sim *sim, uint64_t frame_index, belief_view_array *scratch);
