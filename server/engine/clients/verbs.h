/* The host's verbs about clients: `client` and `revoke`. */
#pragma once

#include "base/settings.h"

/* The fields of either verb. */
struct client_item {
    uint64_t id, entity, issued_us;
    uint32_t role;       /* enum token_role */
    uint32_t disclosure; /* enum token_disclosure */
    bool relay, progress, persistent, light;
    struct vec3 at;
    struct field observers;
    int64_t expires_us;
};

extern const struct schema client_schema, revoke_schema;

/* NULL if the verb is neither. */
const struct schema *client_verb(const char *verb);
