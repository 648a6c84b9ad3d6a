/* Worker threads for a simulation. One thread at a time may run tasks on a pool. */
#pragma once

#include "base/workers.h"

/* `count` includes the calling thread. If the system grants fewer threads, the pool is smaller. */
struct workers *pool_create(size_t count);
/* NULL is allowed. */
void pool_destroy(struct workers *workers);
