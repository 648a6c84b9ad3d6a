#include "system/job_thread.h"

#include "base/memory.h"
#include "system/thread.h"

struct job_thread {
    struct background background; /* first, so that a pointer to it is a pointer to this */
    void (*finished)(void *context);
    void *context;
    struct thread thread;
    bool started;

    struct mutex lock; /* guards the rest */
    struct condition changed;
    struct background_job *first, *last;
    bool stopping;
};

/* NULL when it is time to stop. */
static struct background_job *next_job(struct job_thread *jobs)
{
    mutex_lock(&jobs->lock);
    while (!jobs->first && !jobs->stopping)
        condition_wait(&jobs->changed, &jobs->lock);
    struct background_job *job = jobs->stopping ? NULL : jobs->first;
    if (job)
        jobs->first = job->next;
    mutex_unlock(&jobs->lock);
    return job;
}

static void run_job(void *context)
{
    struct background_job *job = context;
    job->run(job);
}

static void run_jobs(void *context)
{
    struct job_thread *jobs = context;
    for (struct background_job *job; (job = next_job(jobs));) {
        memory_run(job->account, run_job, job);
        mutex_lock(&jobs->lock);
        job->done = true;
        condition_broadcast(&jobs->changed);
        mutex_unlock(&jobs->lock);
        if (jobs->finished)
            jobs->finished(jobs->context);
    }
}

static bool start_job(struct background *background, struct background_job *job)
{
    struct job_thread *jobs = (struct job_thread *)background;
    if (!jobs->started && !thread_start(&jobs->thread, run_jobs, jobs))
        return false;
    jobs->started = true;
    job->next = NULL;
    job->account = memory_current_account();
    mutex_lock(&jobs->lock);
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
    condition_broadcast(&jobs->changed);
    mutex_unlock(&jobs->lock);
    return true;
}

static void wait_for_job(struct background *background, struct background_job *job)
{
    struct job_thread *jobs = (struct job_thread *)background;
    mutex_lock(&jobs->lock);
    while (!job->done)
        condition_wait(&jobs->changed, &jobs->lock);
    mutex_unlock(&jobs->lock);
    memory_check_run();
}

struct background *job_thread_create(void (*finished)(void *context), void *context)
{
    struct job_thread *jobs = memory_alloc(1, sizeof *jobs);
    *jobs = (struct job_thread){.background = {start_job, wait_for_job},
                                .finished = finished,
                                .context = context,
                                .lock = MUTEX_INIT,
                                .changed = CONDITION_INIT};
    return &jobs->background;
}

void job_thread_destroy(struct background *background)
{
    struct job_thread *jobs = (struct job_thread *)background;
    if (!jobs)
        return;
    mutex_lock(&jobs->lock);
    jobs->stopping = true;
    condition_broadcast(&jobs->changed);
    mutex_unlock(&jobs->lock);
    if (jobs->started)
        thread_join(&jobs->thread);
    memory_free(jobs);
}
