#include "system/pool.h"

#include "base/memory.h"
#include "system/thread.h"

#include <stdatomic.h>
#include <stdint.h>

struct pool_helper {
    struct pool *pool;
    size_t number;
    struct thread thread;
};

struct pool {
    struct workers workers;
    struct pool_helper *helpers;
    struct mutex lock;
    struct condition opened, emptied;
    /* A helper joins a round only while it is open, so one that wakes late delays nobody. */
    uint64_t round;
    bool open, stopping;
    size_t joined;
    worker_task task;
    void *context;
    size_t tasks;
    atomic_size_t next;
};

static void work(struct pool *pool, size_t worker)
{
    for (;;) {
        size_t index = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed);
        if (index >= pool->tasks)
            return;
        pool->task(pool->context, index, worker);
    }
}

static void help(void *argument)
{
    struct pool_helper *helper = argument;
    struct pool *pool = helper->pool;
    uint64_t last_round = 0;
    mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || pool->round == last_round) {
            condition_wait(&pool->opened, &pool->lock);
            continue;
        }
        last_round = pool->round;
        pool->joined++;
        mutex_unlock(&pool->lock);
        work(pool, helper->number);
        mutex_lock(&pool->lock);
        if (--pool->joined == 0)
            condition_broadcast(&pool->emptied);
    }
    mutex_unlock(&pool->lock);
}

static void run(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    struct pool *pool = (struct pool *)workers;
    if (tasks < 2 || workers->count < 2) {
        for (size_t i = 0; i < tasks; i++)
            task(context, i, 0);
        return;
    }
    mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->tasks = tasks;
    atomic_store_explicit(&pool->next, 0, memory_order_relaxed);
    pool->round++;
    pool->open = true;
    mutex_unlock(&pool->lock);
    condition_broadcast(&pool->opened);

    work(pool, 0);

    mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->joined > 0)
        condition_wait(&pool->emptied, &pool->lock);
    mutex_unlock(&pool->lock);
}

struct workers *pool_create(size_t count)
{
    struct pool *pool = memory_alloc(1, sizeof *pool);
    *pool = (struct pool){.workers = {.count = 1, .run = run},
                          .lock = MUTEX_INIT,
                          .opened = CONDITION_INIT,
                          .emptied = CONDITION_INIT};
    pool->helpers = memory_alloc(count, sizeof *pool->helpers);
    for (size_t i = 1; i < count; i++) {
        pool->helpers[i] = (struct pool_helper){.pool = pool, .number = i};
        if (!thread_start(&pool->helpers[i].thread, help, &pool->helpers[i]))
            break;
        pool->workers.count++;
    }
    return &pool->workers;
}

void pool_destroy(struct workers *workers)
{
    struct pool *pool = (struct pool *)workers;
    if (!pool)
        return;
    mutex_lock(&pool->lock);
    pool->stopping = true;
    condition_broadcast(&pool->opened);
    mutex_unlock(&pool->lock);
    for (size_t i = 1; i < workers->count; i++)
        thread_join(&pool->helpers[i].thread);
    memory_free(pool->helpers);
    memory_free(pool);
}
