/* All that an engine takes from its process. Every member is optional, so a zeroed struct gives a
 * world that runs on the calling thread and touches nothing outside itself. */
#pragma once

#include "base/background.h"
#include "base/workers.h"
#include "engine/clients/messages.h"
#include "engine/recording/sink.h"

#include <stdint.h>

enum engine_log_level {
    ENGINE_LOG_INFO,
    ENGINE_LOG_WARNING
};

/* Cooked levels by name. */
struct level_source {
    /* Gives a reference to the level's model, or NULL. It may be called on the background thread.
     * The name has only letters, digits, _ and -. */
    struct model *(*load)(void *context, const char *name, struct error *error);
    void *context;
};

struct engine_services {
    /* Without workers, senses run on the calling thread. */
    struct workers *workers;
    /* Without it, a mesh is built inside the request that completes it. With it, call engine_serve
     * after a job is done, so that the host hears of the mesh. */
    struct background *background;
    /* Without it, a level that is asked for by name is refused. */
    struct level_source levels;
    /* Takes a recording of the whole world. The option `record` is separate: its recording goes to
     * the host. */
    struct recording_sink *recording;
    /* Without it, every client must be relayed. */
    const struct client_transport *clients;

    /* No event depends on a clock. A missing one reads 0. */
    uint64_t (*steady_ns)(void *context); /* times steps and clients' resends */
    uint64_t (*wall_us)(void *context);   /* since 1970; dates tokens and epochs */
    void (*log)(void *context, enum engine_log_level level, const char *message);
    void *context;
};
