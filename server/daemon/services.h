/* What the daemon lends to one world's engine: threads, clocks, the log and the disk. */
#pragma once

#include "daemon/settings.h"
#include "engine/services.h"
#include "files/level/level_cache.h"

/* What all of a daemon's worlds draw on. It is borrowed. */
struct shared_services {
    const struct daemon_settings *settings;
    struct level_cache *levels;
};

struct world_services {
    struct engine_services lent;
    const char *world;
    struct shared_services shared;
    struct error recording_error; /* why the config's recording did not start, or empty */
};

/* `services` must stay where it is. `world` is borrowed. `mesh_built` is called on
 * the background thread. */
void world_services_start(struct world_services *services, const char *world,
                          struct shared_services shared, void (*mesh_built)(void *context),
                          void *context);
/* Waits for the recording to be written. The engine must have finished with the services.
 * They may be zeroed, or half started by a run that was abandoned. */
void world_services_stop(struct world_services *services);

/* Microseconds since 1970. */
uint64_t wall_clock_us(void);
