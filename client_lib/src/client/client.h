/* What a percept_client is. */
#pragma once

#include "local_link.h"
#include "smoothing.h"
#include "uplink.h"

struct percept_client {
    percept_changed changed;
    void *context;
    struct replica replica;
    /* A client uses one of these two, or neither if it is relayed. */
    struct uplink uplink;
    struct local_link local;
    struct smooth_meters meters;
    percept_status relay_status;
    struct client_packet outgoing;
    unsigned idle_calls; /* of percept_client_outgoing, since it last gave anything */
    char error[CLIENT_ERROR_BYTES];
};
