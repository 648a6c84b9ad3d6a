/* Runs an engine on a thread and in a memory account of its own, so a failed allocation ends only
 * that world. Every call and callback here is on the loop thread. */
#pragma once

#include "daemon/services.h"
#include "engine/engine.h"

#include <uv.h>
struct runner;

enum job_kind {
    JOB_REQUEST, /* `number` is its sequence */
    JOB_NEW_HOST,
    JOB_INSPECT /* `number` is its ticket */
};

enum host_pace {
    HOST_ABSENT,  /* its requests are done, but no checkpoint is made */
    HOST_READING, /* all goes on */
    HOST_BEHIND   /* its requests wait */
};

struct runner_handler {
    /* In the order made. The packet is only lent. */
    void (*output)(void *context, const struct output *output);
    /* The thread has gone, and the runner is freed soon after. A world that has `failed` ran out of
     * memory, or was abandoned. */
    void (*ended)(void *context, bool failed);
    void *context;
};

struct runner_status {
    struct engine_status engine;
    size_t requests, request_bytes, inspections; /* that wait */
};

/* It supplies the setup's callback, and all its services but `clients`.
 * NULL if the system grants no thread or
 * memory. */
struct runner *runner_start(uv_loop_t *loop, const struct engine_setup *setup,
                            struct shared_services shared, const struct runner_handler *handler);
/* Ends the thread: after the requests that wait, or without them. */
void runner_finish(struct runner *runner, bool do_requests);
/* Ends the thread as soon as it can, even in the middle of a step. */
void runner_abandon(struct runner *runner);

/* Copies the bytes, which may be NULL as engine_request allows. */
void runner_post(struct runner *runner, enum job_kind kind, uint64_t number, const uint8_t *bytes,
                 size_t size);
/* Asks for engine_serve. */
void runner_wake(struct runner *runner);
void runner_set_pace(struct runner *runner, enum host_pace pace);
struct runner_status runner_status(struct runner *runner);
