/* An engine's data. Only the files of this folder may include it. */
#pragma once

#include "engine/clients/client_world.h"
#include "engine/meshes.h"
#include "engine/recording/recorder.h"
#include "engine/setup.h"
#include "engine/wire/events.h"
#include "proto/host_link/framing.h"

typedef ARRAY(struct item) item_array;

struct engine {
    struct engine_setup setup; /* with defaults in place of missing limits and clocks */
    struct sim_options sim_options;
    struct sim *sim;
    struct client_world *clients;
    struct meshes *meshes;
    struct id_map noted_meshes; /* what has been done to each id since the last frame */
    /* One records to the services' sink, and the other to the host. Either may be NULL. */
    struct recorder *sink_recorder, *host_recorder;
    struct engine_status status;
    uint64_t done;    /* the last request's sequence */
    uint64_t results; /* the last result's number */
    uint64_t epoch;

    /* The setup's definitions go before the items of the host's first frame. */
    bool configured;
    /* An inspector's definitions go after the items of the host's next frame. */
    item_array tuned;
    struct arena tuned_arena;

    int64_t checkpoint_due_us;
    struct checkpoint_under_way *saving; /* or NULL */
    byte_array spare_copies; /* kept, since touching fresh pages costs more than the copying */
    byte_array restoring;
    size_t restoring_bytes; /* that were sent, even if they were too many to keep */

    /* Each request reuses these. */
    struct link_arena wire_arena;
    struct arena arena;
    struct event_writer events;
    item_array items;
    ARRAY(size_t) origins; /* for each of the host's items in `items`, its index on the wire */
};
