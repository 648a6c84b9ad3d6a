/* Threads and locks, over POSIX threads or Windows' own. libpercept-local cannot use libuv's. */
#pragma once

#include <stdbool.h>

#ifdef _WIN32

/* An SRWLOCK and a CONDITION_VARIABLE are one pointer each, so windows.h can stay out of here. */
typedef void *system_thread, *system_mutex, *system_condition;
#define MUTEX_INIT                                                                                 \
    {                                                                                              \
        0                                                                                          \
    }
#define CONDITION_INIT                                                                             \
    {                                                                                              \
        0                                                                                          \
    }

#else

#include <pthread.h>

typedef pthread_t system_thread;
typedef pthread_mutex_t system_mutex;
typedef pthread_cond_t system_condition;
#define MUTEX_INIT                                                                                 \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER                                                                  \
    }
#define CONDITION_INIT                                                                             \
    {                                                                                              \
        PTHREAD_COND_INITIALIZER                                                                   \
    }

#endif

/* Start these as MUTEX_INIT and CONDITION_INIT. They hold nothing that needs to be freed. */
struct mutex {
    system_mutex system;
};

struct condition {
    system_condition system;
};

struct thread {
    system_thread system;
    void (*run)(void *context);
    void *context;
};

/* False if the system grants no thread. `thread` must stay where it is until it is joined. */
bool thread_start(struct thread *thread, void (*run)(void *context), void *context);
void thread_join(struct thread *thread);

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Both may return for no reason. */
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wait_ms(struct condition *condition, struct mutex *mutex, unsigned timeout_ms);
void condition_broadcast(struct condition *condition);
