/* The keys that come from the shared secret, and the handshake's proofs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LINK_KEY_BYTES = 32,
    LINK_NONCE_BYTES = 32,
    LINK_PROOF_BYTES = 32,
    LINK_MATCH_BYTES = 16,
    LINK_RESUME_KEY_BYTES = 32,
    LINK_SECRET_LEAST_BYTES = 16,
    LINK_SECRET_MOST_BYTES = 1024,
    LINK_INSPECTOR_TEXT_BYTES = 80
};

/* Each is BLAKE2b-256 of its label ("percept host", "percept inspector", "percept token"), keyed
 * with BLAKE2b-256 of the secret. None reveals another. */
struct link_keys {
    bool has_secret;
    bool read_only; /* from an inspector key: `host` and `token` are zero */
    uint8_t host[LINK_KEY_BYTES];
    uint8_t inspector[LINK_KEY_BYTES];
    uint8_t token[LINK_KEY_BYTES]; /* seals clients' tokens */
};

/* `secret` is a secret's text or an inspector key's; a byte-order mark and white space round it are
 * ignored. NULL means none, and gives the keys of the empty secret. Starts libsodium. Both return
 * NULL on success, else what is wrong, as words to follow "the secret" or the file's name. */
const char *link_keys_derive(const char *secret, struct link_keys *keys);
const char *link_keys_read(const char *path, struct link_keys *keys);

/* "inspector:" and 64 hex digits, which stands in for the secret and may only read. */
void link_keys_inspector_text(const struct link_keys *keys, char text[LINK_INSPECTOR_TEXT_BYTES]);

/* A match id as clients' tokens name it: its first eight bytes, the lowest first. */
static inline uint64_t link_match_number(const uint8_t match[LINK_MATCH_BYTES])
{
    uint64_t number = 0;
    for (int i = 0; i < 8; i++)
        number |= (uint64_t)match[i] << 8 * i;
    return number;
}

/* All that a proof binds, so that it is good for one connection and one purpose. */
struct link_transcript {
    uint32_t version; /* Challenge.version */
    uint32_t role;
    bool read_only; /* picks the inspector key */
    uint8_t hello_nonce[LINK_NONCE_BYTES];
    uint8_t challenge_nonce[LINK_NONCE_BYTES];
};

enum link_prover {
    LINK_PROVER_PEER,  /* Login.proof */
    LINK_PROVER_DAEMON /* Welcome.proof */
};

void link_prove(const struct link_keys *keys, const struct link_transcript *transcript,
                enum link_prover prover, uint8_t proof[LINK_PROOF_BYTES]);
bool link_verify(const struct link_keys *keys, const struct link_transcript *transcript,
                 enum link_prover prover, const uint8_t *proof, size_t size);
