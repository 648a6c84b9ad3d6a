/* One thread that runs background jobs. It starts with the first job. */
#pragma once

#include "base/background.h"

/* `finished` is called on the thread after each job, and may be NULL. */
struct background *job_thread_create(void (*finished)(void *context), void *context);
/* Waits for the job that is running, and drops the rest. NULL is allowed. */
void job_thread_destroy(struct background *background);
