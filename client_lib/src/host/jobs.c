#include "state.h"

percept_status percept_host_set_jobs(percept_host *host, const percept_jobs *jobs)
{
    if (host->welcomed)
        return percept_fail(&host->error, PERCEPT_INVALID, "set the jobs before connecting");
    if (jobs && (jobs->size < sizeof *jobs || !jobs->run || jobs->workers < 1 ||
                 jobs->workers > LINK_WORKERS_MAX))
        return percept_fail(&host->error, PERCEPT_INVALID,
                            "percept_jobs needs its size, run, and 1 to %d workers",
                            LINK_WORKERS_MAX);
    host->link.jobs = jobs ? *jobs : (percept_jobs){0};
    return PERCEPT_OK;
}
