#include "proto/client_link/token.h"

#include "proto/client_link/client_link.pb-c.h"
#include "proto/portable.h"

#include <sodium.h>
#include <string.h>

#define PREFIX "pct1."
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

enum {
    PREFIX_BYTES = sizeof PREFIX - 1,
    NONCE_BYTES = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    TAG_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES,
    CLAIMS_MAX = TOKEN_SEALED_MAX - NONCE_BYTES - TAG_BYTES
};

const char *const token_role_names[] = {"player", "spectator", NULL};
const char *const token_disclosure_names[] = {"self", "team", "all", NULL};

uint64_t token_stamp(uint64_t previous)
{
    uint64_t now_us = portable_wall_us();
    return now_us > previous ? now_us : previous + 1;
}

/* The client key is derived from the token's nonce, so that not even the sealed part holds it. */
static void derive(const uint8_t key[LINK_KEY_BYTES], const unsigned char *nonce,
                   unsigned char seal_key[TOKEN_KEY_BYTES],
                   unsigned char client_key[TOKEN_KEY_BYTES])
{
    unsigned char both[2 * TOKEN_KEY_BYTES];
    crypto_generichash(both, sizeof both, nonce, NONCE_BYTES, key, LINK_KEY_BYTES);
    memcpy(seal_key, both, TOKEN_KEY_BYTES);
    memcpy(client_key, both + TOKEN_KEY_BYTES, TOKEN_KEY_BYTES);
    sodium_memzero(both, sizeof both);
}

static bool choose(const char *const *names, const char *name, uint32_t *choice)
{
    for (uint32_t i = 0; name && names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            *choice = i;
            return true;
        }
    }
    return !name;
}

static const char *claim(const struct token_request *request, Percept__Link__Claims *claims)
{
    if (!request->world || !*request->world || strlen(request->world) > TOKEN_WORLD_MAX)
        return "a token needs a world's name, of 1 to 64 characters";
    if (request->client == 0)
        return "a token needs the client's id, which is not 0";
    if (!choose(token_role_names, request->role, &claims->role))
        return "role must be player or spectator";
    claims->disclosure = claims->role == TOKEN_SPECTATOR ? TOKEN_ALL : TOKEN_SELF;
    if (!choose(token_disclosure_names, request->disclosure, &claims->disclosure))
        return "disclosure must be self, team or all";
    if (request->entity == 0 && (claims->role == TOKEN_PLAYER || claims->disclosure != TOKEN_ALL))
        return "entity is needed, except for a spectator whose disclosure is all";
    if (!(request->expires_s > 0 && request->expires_s <= TOKEN_LIFE_MAX_S))
        return "expires_s must be above 0 and at most 86400";
    claims->world = (char *)request->world;
    claims->match = (ProtobufCBinaryData){LINK_MATCH_BYTES, (uint8_t *)request->match};
    claims->client = request->client;
    claims->entity = request->entity;
    claims->limited = request->limited;
    claims->issued_us = request->issued_us;
    claims->expires_us = request->issued_us + (uint64_t)(request->expires_s * 1e6);
    return NULL;
}

static void sign(const uint8_t key[LINK_KEY_BYTES], const Percept__Link__Claims *claims,
                 char text[TOKEN_TEXT_MAX])
{
    unsigned char seal_key[TOKEN_KEY_BYTES];
    unsigned char plain[CLAIMS_MAX];
    unsigned char bytes[TOKEN_KEY_BYTES + TOKEN_SEALED_MAX];
    unsigned char *nonce = bytes + TOKEN_KEY_BYTES;
    size_t size = percept__link__claims__pack(claims, plain);
    randombytes_buf(nonce, NONCE_BYTES);
    derive(key, nonce, seal_key, bytes);
    crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + NONCE_BYTES, NULL, plain, size, NULL, 0,
                                               NULL, nonce, seal_key);
    memcpy(text, PREFIX, PREFIX_BYTES);
    sodium_bin2base64(text + PREFIX_BYTES, TOKEN_TEXT_MAX - PREFIX_BYTES, bytes,
                      TOKEN_KEY_BYTES + NONCE_BYTES + size + TAG_BYTES, BASE64);
    sodium_memzero(seal_key, sizeof seal_key);
    sodium_memzero(bytes, sizeof bytes);
}

const char *token_mint(const struct token_request *request, char text[TOKEN_TEXT_MAX])
{
    Percept__Link__Claims claims = PERCEPT__LINK__CLAIMS__INIT;
    const char *fault = claim(request, &claims);
    if (fault)
        return fault;
    if (request->keys->read_only)
        return "an inspector key cannot sign tokens; use the secret itself";
    sign(request->keys->token, &claims, text);
    return NULL;
}

uint64_t token_renew(const uint8_t key[LINK_KEY_BYTES], const struct token_claims *claims,
                     uint64_t now_us, char text[TOKEN_TEXT_MAX])
{
    Percept__Link__Claims renewed = PERCEPT__LINK__CLAIMS__INIT;
    renewed.world = (char *)claims->world;
    renewed.match = (ProtobufCBinaryData){LINK_MATCH_BYTES, (uint8_t *)claims->match};
    renewed.client = claims->client;
    renewed.entity = claims->entity;
    renewed.role = claims->role;
    renewed.disclosure = claims->disclosure;
    renewed.limited = claims->limited;
    renewed.issued_us = claims->issued_us;
    renewed.expires_us = now_us + claims->life_us;
    renewed.has_life_us = true;
    renewed.life_us = claims->life_us;
    sign(key, &renewed, text);
    return renewed.expires_us;
}

bool token_parse(const char *text, struct token *token)
{
    unsigned char bytes[TOKEN_KEY_BYTES + TOKEN_SEALED_MAX];
    size_t size = 0;
    if (strncmp(text, PREFIX, PREFIX_BYTES) != 0)
        return false;
    text += PREFIX_BYTES;
    if (sodium_base642bin(bytes, sizeof bytes, text, strlen(text), " \r\n", &size, NULL, BASE64) ||
        size <= TOKEN_KEY_BYTES + NONCE_BYTES + TAG_BYTES)
        return false;
    token->sealed_size = size - TOKEN_KEY_BYTES;
    memcpy(token->key, bytes, TOKEN_KEY_BYTES);
    memcpy(token->sealed, bytes + TOKEN_KEY_BYTES, token->sealed_size);
    sodium_memzero(bytes, sizeof bytes);
    return true;
}

static bool read_claims(const Percept__Link__Claims *from, struct token_claims *claims)
{
    size_t length = strlen(from->world);
    if (length > TOKEN_WORLD_MAX || from->client == 0 || from->role > TOKEN_SPECTATOR ||
        from->disclosure > TOKEN_ALL || from->match.len != LINK_MATCH_BYTES)
        return false;
    *claims = (struct token_claims){
        .client = from->client,
        .entity = from->entity,
        .role = (enum token_role)from->role,
        .disclosure = (enum token_disclosure)from->disclosure,
        .limited = from->limited,
        .issued_us = from->issued_us,
        .expires_us = from->expires_us,
        .life_us = from->has_life_us ? from->life_us : from->expires_us - from->issued_us,
    };
    memcpy(claims->world, from->world, length + 1);
    memcpy(claims->match, from->match.data, LINK_MATCH_BYTES);
    return true;
}

bool token_open(const uint8_t key[LINK_KEY_BYTES], const unsigned char *sealed, size_t size,
                struct token_claims *claims, unsigned char client_key[TOKEN_KEY_BYTES])
{
    unsigned char plain[CLAIMS_MAX];
    unsigned char seal_key[TOKEN_KEY_BYTES];
    if (size < NONCE_BYTES + TAG_BYTES || size > TOKEN_SEALED_MAX)
        return false;
    derive(key, sealed, seal_key, client_key);
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed + NONCE_BYTES,
                                                   size - NONCE_BYTES, NULL, 0, sealed,
                                                   seal_key) != 0)
        return false;
    Percept__Link__Claims *unpacked =
        percept__link__claims__unpack(NULL, size - NONCE_BYTES - TAG_BYTES, plain);
    if (!unpacked)
        return false;
    bool good = read_claims(unpacked, claims);
    percept__link__claims__free_unpacked(unpacked, NULL);
    return good;
}
