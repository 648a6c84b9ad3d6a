/* An inspector's connection. It has one question open at a time, and the next is read only when the
 * answer has been written. So one that stalls holds a single answer, and costs no world anything.
 * Any of these may close the peer. */
#pragma once

#include "daemon/state.h"

void inspector_log_in(struct peer *peer, HostLink__Welcome *welcome);
void inspector_message(struct peer *peer, const uint8_t *bytes, size_t size);
void inspector_wrote(struct peer *peer);
