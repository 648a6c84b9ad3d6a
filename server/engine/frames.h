/* A host's batch: a frame, queries, or both. */
#pragma once

#include "engine/state.h"

/* Sends the batch's result. */
void frames_run_batch(struct engine *engine, uint64_t sequence, const HostLink__Batch *batch);
