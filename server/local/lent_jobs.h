/* The game's job system, as workers for the simulation. */
#pragma once

#include "base/workers.h"

#include <percept/host.h>

struct lent_jobs {
    struct workers workers;
    percept_jobs jobs;
};

struct workers *lent_jobs_init(struct lent_jobs *lent, const percept_jobs *jobs);
