#include "engine/wire/handshake.h"

#include "engine/wire/packet.h"
#include "proto/host_link/framing.h"

#include <sodium.h>
#include <string.h>

static bool check_hello(const HostLink__Hello *hello, struct error *error)
{
    if (hello->least_version > LINK_VERSION_MOST || hello->most_version < LINK_VERSION_LEAST)
        return error_set(error,
                         "the library speaks versions %u to %u of the host link, and perceptd %s "
                         "versions %d to %d; update the older one",
                         hello->least_version, hello->most_version, PERCEPT_RELEASE,
                         LINK_VERSION_LEAST, LINK_VERSION_MOST);
    if (hello->role != HOST_LINK__ROLE__ROLE_HOST && hello->role != HOST_LINK__ROLE__ROLE_INSPECTOR)
        return error_set(error, "role %d is unknown", (int)hello->role);
    if (hello->role == HOST_LINK__ROLE__ROLE_HOST && hello->read_only)
        return error_set(error, "an inspector key may only read; a host needs the secret");
    if (hello->nonce.len != LINK_NONCE_BYTES)
        return error_set(error, "the nonce must have %d bytes", LINK_NONCE_BYTES);
    return true;
}

bool handshake_challenge(struct handshake *handshake, const struct link_keys *keys,
                         const HostLink__Hello *hello, HostLink__Challenge *challenge,
                         struct error *error)
{
    if (!check_hello(hello, error))
        return false;
    struct link_transcript *transcript = &handshake->transcript;
    transcript->version =
        hello->most_version < LINK_VERSION_MOST ? hello->most_version : LINK_VERSION_MOST;
    transcript->role = hello->role;
    transcript->read_only = hello->read_only;
    memcpy(transcript->hello_nonce, hello->nonce.data, LINK_NONCE_BYTES);
    randombytes_buf(transcript->challenge_nonce, LINK_NONCE_BYTES);
    handshake->challenged = true;

    host_link__challenge__init(challenge);
    challenge->version = transcript->version;
    challenge->nonce = binary(transcript->challenge_nonce, LINK_NONCE_BYTES);
    challenge->has_secret = keys->has_secret;
    return true;
}

bool handshake_finish(const struct handshake *handshake, const struct link_keys *keys,
                      const HostLink__Login *login, uint8_t proof[LINK_PROOF_BYTES],
                      struct error *error)
{
    if (!handshake->challenged || !link_verify(keys, &handshake->transcript, LINK_PROVER_PEER,
                                               login->proof.data, login->proof.len))
        return error_set(error, "%s",
                         keys->has_secret ? "the secret is not the daemon's"
                                          : "the daemon has no secret, so none may be given");
    link_prove(keys, &handshake->transcript, LINK_PROVER_DAEMON, proof);
    return true;
}
