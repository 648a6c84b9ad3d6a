/* One world inside a game: an engine, its services, and the responses that wait for the host. Call
 * all of these but peek, pop and close inside the world's memory_run. */
#pragma once

#include "engine/engine.h"
#include "local/services.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/keys.h"

/* It starts zeroed. */
struct local_world {
    char name[LINK_NAME_BYTES + 1];
    uint8_t match[LINK_MATCH_BYTES];
    struct arena arena;
    struct local_options options;
    struct local_services services;
    struct engine *engine;
    struct engine_status status;
    struct players *players;
    struct inspectors *inspectors; /* or NULL */

    ARRAY(struct packet *) responses;
    size_t responses_read;
    bool is_ending; /* the host has said goodbye */
};

/* Its first response is a Welcome. Close it even if this fails. */
bool local_world_open(struct local_world *world, const HostLink__Login *login,
                      const struct link_keys *keys, const percept_jobs *jobs, struct error *error);
/* Ends its threads and closes its sockets. With `abandoned`, the engine was left in the middle of
 * its work and is not called again; its blocks go with the account. */
void local_world_close(struct local_world *world, bool abandoned);

/* Does one request now. A numbered one has its body packed in `body`, and any other in `head`. */
void local_world_request(struct local_world *world, const HostLink__Request *head, const void *body,
                         size_t size);
/* Does what comes between frames: finished meshes, clients' resends, inspectors' questions. */
void local_world_serve(struct local_world *world);

/* The oldest response that has not been popped, or NULL. */
const struct packet *local_world_peek(const struct local_world *world);
void local_world_pop(struct local_world *world);
