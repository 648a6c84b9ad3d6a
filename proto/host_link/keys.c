#include "proto/host_link/keys.h"

#include "proto/portable.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define INSPECTOR_PREFIX "inspector:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define WHITE_SPACE " \t\r\n"
#define TOO_LONG "is longer than 1024 bytes"

static void derive_one(const uint8_t *master, const char *label, uint8_t *key)
{
    crypto_generichash(key, LINK_KEY_BYTES, (const uint8_t *)label, strlen(label), master,
                       LINK_KEY_BYTES);
}

static void derive_all(const char *secret, size_t length, struct link_keys *keys)
{
    uint8_t master[LINK_KEY_BYTES];
    crypto_generichash(master, sizeof master, (const uint8_t *)secret, length, NULL, 0);
    derive_one(master, "percept host", keys->host);
    derive_one(master, "percept inspector", keys->inspector);
    derive_one(master, "percept token", keys->token);
    sodium_memzero(master, sizeof master);
}

static const char *read_inspector_key(const char *hex, size_t length, struct link_keys *keys)
{
    keys->read_only = true;
    if (length != 2 * LINK_KEY_BYTES ||
        sodium_hex2bin(keys->inspector, LINK_KEY_BYTES, hex, length, NULL, NULL, NULL) != 0)
        return "needs 64 hex digits after \"" INSPECTOR_PREFIX "\"";
    return NULL;
}

const char *link_keys_derive(const char *secret, struct link_keys *keys)
{
    *keys = (struct link_keys){.has_secret = secret != NULL};
    if (sodium_init() < 0)
        return "cannot be used, since libsodium did not start";
    if (!secret) {
        derive_all("", 0, keys);
        return NULL;
    }
    if (strncmp(secret, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        secret += strlen(BYTE_ORDER_MARK);
    secret += strspn(secret, WHITE_SPACE);
    size_t length = strlen(secret);
    while (length > 0 && strchr(WHITE_SPACE, secret[length - 1]))
        length--;

    if (length < LINK_SECRET_LEAST_BYTES)
        return "is shorter than 16 bytes; `percept token` can make a good secret";
    if (length > LINK_SECRET_MOST_BYTES)
        return TOO_LONG;
    if (strcspn(secret, "\r\n") < length)
        return "has more than one line";
    size_t prefix = strlen(INSPECTOR_PREFIX);
    if (strncmp(secret, INSPECTOR_PREFIX, prefix) == 0)
        return read_inspector_key(secret + prefix, length - prefix, keys);
    derive_all(secret, length, keys);
    return NULL;
}

const char *link_keys_read(const char *path, struct link_keys *keys)
{
    FILE *file = portable_fopen(path, "rb");
    if (!file)
        return "cannot be opened";
    char text[2 * LINK_SECRET_MOST_BYTES];
    size_t length = fread(text, 1, sizeof text - 1, file);
    text[length] = '\0';
    const char *fault = ferror(file)                ? "cannot be read"
                        : length == sizeof text - 1 ? TOO_LONG
                        : strlen(text) < length     ? "is not text; save it as UTF-8"
                                                    : link_keys_derive(text, keys);
    fclose(file);
    sodium_memzero(text, sizeof text);
    return fault;
}

void link_keys_inspector_text(const struct link_keys *keys, char text[LINK_INSPECTOR_TEXT_BYTES])
{
    size_t prefix = strlen(INSPECTOR_PREFIX);
    memcpy(text, INSPECTOR_PREFIX, prefix + 1);
    sodium_bin2hex(text + prefix, LINK_INSPECTOR_TEXT_BYTES - prefix, keys->inspector,
                   LINK_KEY_BYTES);
}

void link_prove(const struct link_keys *keys, const struct link_transcript *transcript,
                enum link_prover prover, uint8_t proof[LINK_PROOF_BYTES])
{
    const uint8_t purpose[] = {(uint8_t)prover, (uint8_t)transcript->role, transcript->read_only,
                               (uint8_t)transcript->version, (uint8_t)(transcript->version >> 8)};
    crypto_generichash_state state;
    crypto_generichash_init(&state, transcript->read_only ? keys->inspector : keys->host,
                            LINK_KEY_BYTES, LINK_PROOF_BYTES);
    crypto_generichash_update(&state, purpose, sizeof purpose);
    crypto_generichash_update(&state, transcript->hello_nonce, LINK_NONCE_BYTES);
    crypto_generichash_update(&state, transcript->challenge_nonce, LINK_NONCE_BYTES);
    crypto_generichash_final(&state, proof, LINK_PROOF_BYTES);
}

bool link_verify(const struct link_keys *keys, const struct link_transcript *transcript,
                 enum link_prover prover, const uint8_t *proof, size_t size)
{
    uint8_t expected[LINK_PROOF_BYTES];
    link_prove(keys, transcript, prover, expected);
    return size == LINK_PROOF_BYTES && sodium_memcmp(expected, proof, size) == 0;
}
