/* Threads lent to the simulation, which starts none of its own. */
#pragma once

#include <stddef.h>

/* `worker` is below the count of workers, and no two run at once under the same one. */
typedef void (*worker_task)(void *context, size_t index, size_t worker);

struct workers {
    size_t count; /* the calling thread included */
    /* Calls `task` once for each index below `tasks`, in any order, and returns when all have. */
    void (*run)(struct workers *workers, worker_task task, void *context, size_t tasks);
};

/* Calls `run`, with every task in the caller's memory account. If an allocation fails in one, the
 * tasks that have not started are skipped, and then the caller's own memory_run is abandoned. */
void workers_run(struct workers *workers, worker_task task, void *context, size_t tasks);
