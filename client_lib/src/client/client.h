/* What a percept_client is. */
#pragma once

#include "uplink.h"

struct percept_client {
    percept_changed changed;
    void *context;
    struct replica replica;
    struct uplink uplink;
    struct client_packet outgoing;
    unsigned idle_calls; /* of percept_client_outgoing, since it last gave anything */
    char error[CLIENT_ERROR_BYTES];
};
