/* A host's connection: claiming a world, and handing its requests on in order. Any of these may
 * close the peer. */
#pragma once

#include "daemon/state.h"

void host_log_in(struct peer *peer, const HostLink__Login *login, HostLink__Welcome *welcome);
void host_message(struct peer *peer, const uint8_t *bytes, size_t size);
/* Matches reading from the host, and the world's work, to what waits in each direction. */
void host_regulate(struct peer *peer);
