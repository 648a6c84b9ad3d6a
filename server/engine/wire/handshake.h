/* The daemon's half of the handshake: a version, then proofs both ways. A zeroed one is new. */
#pragma once

#include "base/error.h"
#include "proto/host_link/host_link.pb-c.h"
#include "proto/host_link/keys.h"

struct handshake {
    struct link_transcript transcript;
    bool challenged;
};

/* The challenge points into `handshake`. */
bool handshake_challenge(struct handshake *handshake, const struct link_keys *keys,
                         const HostLink__Hello *hello, HostLink__Challenge *challenge,
                         struct error *error);
/* Checks the peer's proof, and only then makes the daemon's. */
bool handshake_finish(const struct handshake *handshake, const struct link_keys *keys,
                      const HostLink__Login *login, uint8_t proof[LINK_PROOF_BYTES],
                      struct error *error);
