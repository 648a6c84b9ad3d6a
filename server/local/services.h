/* What a game's process lends to its engine. */
#pragma once

#include "engine/services.h"
#include "local/lent_jobs.h"
#include "local/options.h"

struct local_services {
    struct engine_services lent;
    struct lent_jobs jobs;
    struct workers *pool; /* or NULL */
    const char *levels;
};

/* `jobs` has no `run` if the game lends none. `options` is borrowed. */
void local_services_start(struct local_services *services, const struct process_options *options,
                          const percept_jobs *jobs);
/* Ends every thread. It also accepts services that are zeroed or were only partly started. */
void local_services_stop(struct local_services *services);
