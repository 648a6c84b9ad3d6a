/* Definitions that an inspector adds to the host's next frame. */
#pragma once

#include "engine/state.h"

/* Keeps all of the items, or none. */
bool tuning_take(struct engine *engine, HostLink__Item *const *items, size_t count,
                 struct error *error);
