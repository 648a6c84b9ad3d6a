/* Takes a connection from its arrival through its login, and then passes each of its messages to
 * the host's code or the inspector's. */
#pragma once

#include "daemon/state.h"

void dispatch_accept(struct daemon *daemon);
/* Enforces the peer's deadlines, so it may close the peer. */
void dispatch_tick(struct peer *peer);
