/* The commonest sample, taken for many minds at once: a precise sense goes on sensing a target, at
 * another strength and place. */
#pragma once

#include "sim/beliefs/mind.h"

/* Does what mind_observe would for each, in vector lanes where it can. The minds are by slot, and
 * have been moved. A pair may come only once. It raises no event. */
void minds_renew(struct mind *minds, const struct renewal *renewals, size_t count, int64_t time_us,
                 bool avx2);
void minds_renew_avx2(struct mind *minds, const struct renewal *renewals, size_t count,
                      int64_t time_us);
