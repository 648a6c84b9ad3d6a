/* The part of an explanation that tells what has happened to a belief, and not what is sensed now.
 * `index` is a belief's, or NO_INDEX. */
#pragma once

#include "base/facts.h"
#include "sim/beliefs/mind.h"
#include "sim/world/world.h"

/* Adds `cause` and `state_age_s`, and the list `causes` of what has raised it, newest first. */
void explain_causes(const struct world *world, const struct mind *mind, uint32_t index,
                    struct fact *root);
/* The belief's latest instant of that kind, or NULL. */
const struct past_instant *explained_instant(const struct mind *mind, uint32_t index,
                                             const char *cause);
/* Fills in a sense's map for such an instant. */
void explain_past_instant(const struct world *world, const struct past_instant *instant,
                          struct fact *why);
