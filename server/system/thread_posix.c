#include "system/thread.h"

#include <signal.h>
#include <time.h>

static void *enter(void *argument)
{
    struct thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    /* A game's signals are for its own threads. Those of a crash still reach its crash handler. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&thread->system, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->system, NULL);
}

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock(&mutex->system);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock(&mutex->system);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    pthread_cond_wait(&condition->system, &mutex->system);
}

void condition_wait_ms(struct condition *condition, struct mutex *mutex, unsigned timeout_ms)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + timeout_ms * 1000000LL;
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(&condition->system, &mutex->system, &until);
}

void condition_broadcast(struct condition *condition)
{
    pthread_cond_broadcast(&condition->system);
}
