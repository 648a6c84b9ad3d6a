#include "engine/clients/verbs.h"

#include "proto/client_link/token.h"

#include <string.h>

#define ROW(...) SETTING(struct client_item, __VA_ARGS__)

static const struct setting client_rows[] = {
    ROW(id, ID, 0, 1, 0, "The game's id for this client.", .flags = SETTING_REQUIRED),
    ROW(role, CHOICE, TOKEN_PLAYER, 0, 0, "A spectator may move its own viewpoint.",
        .choices = token_role_names),
    ROW(entity, ID, 0, 0, 0,
        "Whom the client plays; removing it revokes the client. A spectator needs none."),
    ROW(persistent, BOOL, false, 0, 1,
        "Whether the grant outlives its entity's removal, and works again when the id returns."),
    ROW(light, BOOL, false, 0, 1,
        "Whether the client is sent the light on its entity, for a light gem."),
    ROW(disclosure, CHOICE, TOKEN_SELF, 0, 0,
        "Which targets the client may learn of. A spectator's default is all.",
        .choices = token_disclosure_names),
    ROW(observers, IDS, 0, 0, 65536,
        "If given, the only observers that the client may learn of; an empty list is none."),
    ROW(at, POSITION, 0, 0, 0, "A spectator's viewpoint, until it sends its own.",
        .flags = SETTING_OPTIONAL),
    ROW(relay, BOOL, false, 0, 1, "Whether summaries go through the host instead of ENet."),
    ROW(progress, BOOL, false, 0, 1,
        "Whether a progress event follows each frame, for tests that wait for this client."),
    SETTING_AS("expires_s", struct client_item, expires_us, SECONDS, TOKEN_LIFE_DEFAULT_S, 0,
               TOKEN_LIFE_MAX_S,
               "How long a token signed from this item can log in. It renews while connected.",
               .flags = SETTING_ABOVE),
    ROW(issued_us, ID, 0, 0, 0, "When its token was signed; percept_host_token sets this."),
};

static const struct setting revoke_rows[] = {
    ROW(id, ID, 0, 1, 0, "The client.", .flags = SETTING_REQUIRED),
    ROW(issued_us, ID, 0, 0, 0,
        "Refuses only the tokens signed before this, and leaves the grant; recovery sets it."),
};

static const struct settings_table client_table =
    SETTINGS_TABLE("", struct client_item, client_rows);
static const struct settings_table revoke_table =
    SETTINGS_TABLE("", struct client_item, revoke_rows);

const struct schema client_schema = {
    .name = "client",
    .help = "Says what a player or spectator may know. It replaces all of an earlier grant.",
    .tables = {&client_table},
    .rule = VERB_GRANTS,
};

const struct schema revoke_schema = {
    .name = "revoke",
    .help = "Disconnects a client, and refuses every token signed for it so far.",
    .tables = {&revoke_table},
    .rule = VERB_GRANTS,
};

const struct schema *client_verb(const char *verb)
{
    if (strcmp(verb, client_schema.name) == 0)
        return &client_schema;
    return strcmp(verb, revoke_schema.name) == 0 ? &revoke_schema : NULL;
}
