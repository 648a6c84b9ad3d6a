/* Client tokens. A token's text holds a sealed part, which only the daemon can read, and a client
 * key, which never crosses ENet. */
#pragma once

#include "proto/host_link/keys.h"

enum {
    TOKEN_KEY_BYTES = 32,
    TOKEN_WORLD_MAX = 64,
    TOKEN_SEALED_MAX = 320,
    TOKEN_TEXT_MAX = 512, /* with its NUL */
    TOKEN_LIFE_DEFAULT_S = 900,
    TOKEN_LIFE_MAX_S = 86400
};

enum token_role {
    TOKEN_PLAYER,
    TOKEN_SPECTATOR
};

enum token_disclosure {
    TOKEN_SELF,
    TOKEN_TEAM,
    TOKEN_ALL
};

/* By enum value, and then NULL. */
extern const char *const token_role_names[];
extern const char *const token_disclosure_names[];

/* The fields of a `client` item, and whose it is. */
struct token_request {
    const struct link_keys *keys; /* with no secret, they are ones that all know */
    const char *world;
    const uint8_t *match; /* LINK_MATCH_BYTES of them */
    uint64_t client, entity;
    const char *role, *disclosure; /* NULL for the default */
    bool limited;                  /* whether the item has an `observers` field */
    double expires_s;
    uint64_t issued_us; /* from token_stamp */
};

/* The wall clock in microseconds since 1970, or `previous` + 1 if that is later. */
uint64_t token_stamp(uint64_t previous);

/* Gives NULL, or what is wrong with the request. */
const char *token_mint(const struct token_request *request, char text[TOKEN_TEXT_MAX]);

/* A token as its client holds it. */
struct token {
    unsigned char key[TOKEN_KEY_BYTES];
    unsigned char sealed[TOKEN_SEALED_MAX];
    size_t sealed_size;
};

bool token_parse(const char *text, struct token *token);

/* A token as the daemon reads it. */
struct token_claims {
    char world[TOKEN_WORLD_MAX + 1];
    uint8_t match[LINK_MATCH_BYTES];
    uint64_t client, entity;
    enum token_role role;
    enum token_disclosure disclosure;
    bool limited;
    uint64_t issued_us, expires_us, life_us;
};

/* `key` is link_keys.token. False if the sealed part was altered, or made under another secret. */
bool token_open(const uint8_t key[LINK_KEY_BYTES], const unsigned char *sealed, size_t size,
                struct token_claims *claims, unsigned char client_key[TOKEN_KEY_BYTES]);

/* Signs the same claims again, to last for `life_us` from now, and gives when that ends. The token
 * keeps its `issued_us`, so whatever revokes the first one revokes this too. */
uint64_t token_renew(const uint8_t key[LINK_KEY_BYTES], const struct token_claims *claims,
                     uint64_t now_us, char text[TOKEN_TEXT_MAX]);
