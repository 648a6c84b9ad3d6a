/* A thread that is lent for slow work, such as building a mesh, which its owner need not wait for.
 */
#pragma once

#include "base/memory.h"

#include <stdatomic.h>
#include <stdbool.h>

struct background_job {
    void (*run)(struct background_job *job);
    /* The lender sets this once `run` has returned, and does not touch the job afterwards. */
    atomic_bool done;
    /* For the lender: its queue, and the memory account of the run that started the job. */
    struct background_job *next;
    struct memory_account *account;
};

struct background {
    /* Jobs run one at a time, in the order given. False if this one cannot be taken. */
    bool (*start)(struct background *background, struct background_job *job);
    /* Returns once the job is done. */
    void (*wait)(struct background *background, struct background_job *job);
};
