/* Turns the targets that one eye may see into the runner's candidates. sight_strengths.h tells how.
 */
#pragma once

#include "sim/senses/sight.h"

/* Leaves out those that are surely too faint or out of view, and counts the rest. */
size_t sight_candidates_avx2(const struct sense_context *context,
                             const struct sight_target *const *seen, size_t count,
                             struct candidate *candidates);
