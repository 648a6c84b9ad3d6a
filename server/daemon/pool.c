#include "daemon/pool.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <uv.h>

struct helper {
    struct pool *pool;
    size_t number;
    uv_thread_t thread;
};

struct pool {
    struct workers workers;
    struct helper *helpers;
    uv_mutex_t lock;
    uv_cond_t opened, emptied;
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
    struct helper *helper = argument;
    struct pool *pool = helper->pool;
    uint64_t last_round = 0;
    uv_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || pool->round == last_round) {
            uv_cond_wait(&pool->opened, &pool->lock);
            continue;
        }
        last_round = pool->round;
        pool->joined++;
        uv_mutex_unlock(&pool->lock);
        work(pool, helper->number);
        uv_mutex_lock(&pool->lock);
        if (--pool->joined == 0)
            uv_cond_signal(&pool->emptied);
    }
    uv_mutex_unlock(&pool->lock);
}

static void run(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    struct pool *pool = (struct pool *)workers;
    if (tasks < 2 || workers->count < 2) {
        for (size_t i = 0; i < tasks; i++)
            task(context, i, 0);
        return;
    }
    uv_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->tasks = tasks;
    atomic_store_explicit(&pool->next, 0, memory_order_relaxed);
    pool->round++;
    pool->open = true;
    uv_mutex_unlock(&pool->lock);
    uv_cond_broadcast(&pool->opened);

    work(pool, 0);

    uv_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->joined > 0)
        uv_cond_wait(&pool->emptied, &pool->lock);
    uv_mutex_unlock(&pool->lock);
}

struct workers *pool_create(size_t count)
{
    struct pool *pool = memory_alloc(1, sizeof *pool);
    pool->workers = (struct workers){.count = 1, .run = run};
    pool->helpers = memory_alloc(count, sizeof *pool->helpers);
    if (uv_mutex_init(&pool->lock) || uv_cond_init(&pool->opened) || uv_cond_init(&pool->emptied))
        abort();
    for (size_t i = 1; i < count; i++) {
        pool->helpers[i] = (struct helper){.pool = pool, .number = i};
        if (uv_thread_create(&pool->helpers[i].thread, help, &pool->helpers[i]) != 0)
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
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    uv_cond_broadcast(&pool->opened);
    uv_mutex_unlock(&pool->lock);
    for (size_t i = 1; i < workers->count; i++)
        uv_thread_join(&pool->helpers[i].thread);
    uv_cond_destroy(&pool->opened);
    uv_cond_destroy(&pool->emptied);
    uv_mutex_destroy(&pool->lock);
    memory_free(pool->helpers);
    memory_free(pool);
}
