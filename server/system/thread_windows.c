#include "system/thread.h"

#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void *argument)
{
    struct thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    thread->system = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->system != NULL;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->system, INFINITE);
    CloseHandle(thread->system);
}

void mutex_lock(struct mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void condition_wait(struct condition *condition, struct mutex *mutex)
{
    condition_wait_ms(condition, mutex, INFINITE);
}

void condition_wait_ms(struct condition *condition, struct mutex *mutex, unsigned timeout_ms)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, timeout_ms, 0);
}

void condition_broadcast(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
