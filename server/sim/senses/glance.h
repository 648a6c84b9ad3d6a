/* Casts all of an observer's rays at once, before any target is judged. Most candidates turn out to
 * be hidden, and so never are. */
#pragma once

#include "sim/senses/sight.h"

/* Takes out the emitters that are wholly hidden, and keeps what it found for the others. */
void glance_at(struct probe *probe, slot_array *emitters);
/* What the probe's glance found for all of this emitter's points, or NULL. */
const struct sight_target *glance_found(const struct probe *probe, const struct entity *emitter);
