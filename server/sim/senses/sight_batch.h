/* Casts the rays of many observers at once, before any target is judged. Most candidates turn out
 * to be hidden, and so never are. */
#pragma once

#include "sim/senses/sight.h"

/* Sight's `survey`. */
void sight_gather_batch(struct sense_context *contexts, size_t count);
/* What the survey found for all of this emitter's points, or NULL. */
const struct sight_target *sight_batch_result(const struct sense_context *context,
                                              const struct entity *emitter);
