/* Why the daemon refuses or drops a client. The codes are fixed; later releases only add. */
#pragma once

#include <stdbool.h>

/* X(name, code, whether the same token may work later, text) */
#define REFUSALS(X)                                                                                \
    X(VERSION, 1, false, "the daemon and the client share no protocol version")                    \
    X(BAD_TOKEN, 2, false, "the token is missing, altered, or signed under another secret")        \
    X(EXPIRED, 3, false, "the token has expired")                                                  \
    X(NO_WORLD, 4, true, "the daemon does not hold the token's world")                             \
    X(OTHER_MATCH, 5, false, "the token is for another match")                                     \
    X(REVOKED, 6, false, "the token was revoked, or its entity removed")                           \
    X(REPLACED, 7, false, "another connection has logged in as this client")                       \
    X(RELAYED, 8, false, "the host relays this client's summaries")                                \
    X(FULL, 9, true, "the world has as many clients as limits.clients allows")                     \
    X(FORBIDDEN, 10, false, "only a spectator may send a viewpoint or ask for poses")              \
    X(MALFORMED, 11, false, "the client sent a message that is not part of the protocol")          \
    X(BAD_PROOF, 12, false, "the client did not prove that it holds the token's key")

enum refusal {
    REFUSAL_NONE = 0,
#define REFUSAL_CODE(name, code, retry, text) REFUSAL_##name = (code),
    REFUSALS(REFUSAL_CODE)
#undef REFUSAL_CODE
};

static inline const char *refusal_text(enum refusal refusal)
{
#define REFUSAL_TEXT(name, code, retry, text) [code] = (text),
    static const char *const texts[] = {"", REFUSALS(REFUSAL_TEXT)};
#undef REFUSAL_TEXT
    return texts[refusal];
}

/* Whether the same token may work later. */
static inline bool refusal_may_pass(enum refusal refusal)
{
#define REFUSAL_RETRY(name, code, retry, text) [code] = (retry),
    static const bool retries[] = {true, REFUSALS(REFUSAL_RETRY)};
#undef REFUSAL_RETRY
    return retries[refusal];
}
