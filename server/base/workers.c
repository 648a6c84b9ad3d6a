#include "base/workers.h"

#include "base/memory.h"

struct accounted_task {
    struct memory_account *account;
    worker_task task;
    void *context;
    size_t index, worker;
};

static void call_task(void *context)
{
    const struct accounted_task *call = context;
    call->task(call->context, call->index, call->worker);
}

static void run_in_account(void *context, size_t index, size_t worker)
{
    struct accounted_task call = *(const struct accounted_task *)context;
    call.index = index;
    call.worker = worker;
    memory_run(call.account, call_task, &call);
}

void workers_run(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    struct accounted_task call = {memory_current_account(), task, context};
    workers->run(workers, run_in_account, &call, tasks);
    memory_check_run();
}
