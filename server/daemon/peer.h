/* What can be done with any connection to the host link, whatever its role. */
#pragma once

#include "daemon/state.h"

#define CAUSE(name) HOST_LINK__CAUSE__CAUSE_##name

/* These three free the peer. */
void peer_close(struct peer *peer);
void peer_say_goodbye(struct peer *peer, HostLink__Cause cause, const char *message);
/* Also adds 1 to `counter`, and logs the refusal. */
void peer_refuse(struct peer *peer, uint64_t *counter, HostLink__Cause cause, const char *format,
                 ...) PRINTF_LIKE(4, 5);

/* Gives NULL once it has refused the peer. */
const HostLink__Request *peer_unpack(struct peer *peer, const uint8_t *bytes, size_t size);
void peer_heartbeat(struct peer *peer, uint64_t token);
/* Sends an answer to the inspector that holds the ticket, if it is still connected. */
void peer_deliver_answer(struct daemon *daemon, uint64_t ticket, struct packet *answer);

/* Whether there is room in the log for a line that any peer can cause. */
bool peer_may_log(struct daemon *daemon);
