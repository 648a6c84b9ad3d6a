/* Each of the game's jobs is one worker, which takes tasks until none is left. So the game need not
 * number its threads, and a job that starts late only finds less to do. */
#include "local/lent_jobs.h"

#include "local/float_mode.h"

#include <stdatomic.h>

struct job_round {
    worker_task task;
    void *context;
    size_t tasks;
    atomic_size_t next;
};

static void work(void *argument, size_t worker)
{
    struct job_round *round = argument;
    struct float_mode games = float_mode_set_default();
    for (size_t index; (index = atomic_fetch_add(&round->next, 1)) < round->tasks;)
        round->task(round->context, index, worker);
    float_mode_restore(&games);
}

static void run(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    const percept_jobs *jobs = &((struct lent_jobs *)workers)->jobs;
    struct job_round round = {task, context, tasks};
    if (tasks > 0)
        jobs->run(jobs->context, work, &round, tasks < workers->count ? tasks : workers->count);
}

struct workers *lent_jobs_init(struct lent_jobs *lent, const percept_jobs *jobs)
{
    *lent = (struct lent_jobs){{.count = jobs->workers, .run = run}, *jobs};
    return &lent->workers;
}
