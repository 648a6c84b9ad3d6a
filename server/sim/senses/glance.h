/* Casts the rays of many observers at once, before any target is judged. Most candidates turn out
 * to be hidden, and so never are. */
#pragma once

#include "sim/senses/sight.h"

/* Sight's `survey`. */
void glance_survey(struct probe *probes, size_t count);
/* What the survey found for all of this emitter's points, or NULL. */
const struct sight_target *glance_found(const struct probe *probe, const struct entity *emitter);
