/* Sight's fast path. It casts the rays of a whole batch of observers in one call to the ray kernel,
 * before any target is judged. Most targets turn out to be hidden, and need no more work. It
 * must give exactly what sight's `judge` would. */
#pragma once

#include "sim/senses/sight.h"

/* Where a target must have some part for sight to begin. */
struct sector sight_sector(const struct sense_context *context);
/* Sight's `gather` and `gather_batch`. */
void sight_gather(struct sense_context *context, slot_array *emitters);
void sight_gather_batch(struct sense_context *contexts, size_t count);
/* Which of the emitter's points the batch found open, or NULL if it cast no rays at it. */
const struct sight_target *sight_batch_result(const struct sense_context *context,
                                              const struct entity *emitter);
