#include "base/array.h"
#include "base/workers.h"

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum {
    THREADS = 3
};

static atomic_long blocks_out, allocations_left;

static void *counted_allocate(size_t size)
{
    if (allocations_left-- <= 0)
        return NULL;
    blocks_out++;
    return memset(malloc(size), 0xa5, size);
}

static void counted_release(void *block)
{
    blocks_out--;
    free(block);
}

static const struct allocator counted = {counted_allocate, counted_release};

static void take_1000_bytes(void *block)
{
    *(void **)block = memory_alloc(1000, 1);
}

Test(memory, an_account_counts_its_blocks_wherever_they_are_changed)
{
    struct memory_account *account = memory_account_create(NULL);
    void *block;
    cr_assert(memory_run(account, take_1000_bytes, &block));
    size_t held = memory_account_bytes(account);
    cr_assert(held >= 1000 && held <= 1064);
    block = memory_resize(block, 5000, 1);
    cr_assert_eq(memory_account_bytes(account), held + 4000);
    memory_free(block);
    cr_assert_eq(memory_account_bytes(account), 0);
    memory_account_destroy(account);
}

Test(memory, the_limit_fails_one_account_for_good)
{
    struct memory_account *tight = memory_account_create(NULL);
    struct memory_account *other = memory_account_create(NULL);
    memory_account_set_limit(tight, 1500);
    void *block;
    cr_assert(memory_run(tight, take_1000_bytes, &block));
    cr_assert_not(memory_run(tight, take_1000_bytes, &block));
    memory_account_set_limit(tight, SIZE_MAX);
    cr_assert_not(memory_run(tight, take_1000_bytes, &block));
    cr_assert(memory_run(other, take_1000_bytes, &block));
    cr_assert_null(memory_current_account());
    memory_account_destroy(tight);
    memory_account_destroy(other);
}

struct helper_thread {
    pthread_t thread;
    worker_task task;
    void *context;
    size_t number;
};

static void *help(void *argument)
{
    struct helper_thread *helper = argument;
    helper->task(helper->context, helper->number, helper->number);
    return NULL;
}

static void run_on_threads(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    struct helper_thread helpers[THREADS];
    cr_assert_eq(tasks, workers->count);
    for (size_t i = 0; i < tasks; i++) {
        helpers[i] = (struct helper_thread){.task = task, .context = context, .number = i};
        cr_assert_eq(pthread_create(&helpers[i].thread, NULL, help, &helpers[i]), 0);
    }
    for (size_t i = 0; i < tasks; i++)
        pthread_join(helpers[i].thread, NULL);
}

static void grow_and_keep(void *context, size_t index, size_t worker)
{
    (void)worker;
    size_t *sums = context;
    ARRAY(size_t) numbers = {0};
    for (size_t i = 0; i < 100; i++)
        array_push(&numbers, i + *(size_t *)memory_alloc(1, sizeof i));
    array_for(number, &numbers)
        sums[index] += *number;
}

static void fan_out(void *context)
{
    size_t sums[THREADS] = {0};
    workers_run(&(struct workers){THREADS, run_on_threads}, grow_and_keep, sums, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        cr_assert_eq(sums[i], 4950);
    *(bool *)context = true;
}

Test(memory, a_failure_on_any_worker_abandons_the_caller_and_leaks_nothing)
{
    long failures = 0;
    for (bool finished = false; !finished; failures += !finished) {
        allocations_left = 1 + 7 * failures;
        struct memory_account *account = memory_account_create(&counted);
        bool succeeded = memory_run(account, fan_out, &finished);
        cr_assert_eq(succeeded, finished);
        memory_account_destroy(account);
        cr_assert_eq(blocks_out, 0);
    }
    cr_assert_gt(failures, THREADS * 100 / 7);
}
