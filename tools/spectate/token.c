/* `percept token`: signs a client's token, or makes a secret or an inspector key. */
#include "cli/connect.h"
#include "engine/inspect/inspect.h"
#include "spectate/pass.h"

#include <sodium.h>
#include <stdio.h>

enum {
    SECRET_BYTES = 32
};

static enum exit_status print_new_secret(struct error *error)
{
    if (sodium_init() < 0) {
        error_format(error, "libsodium could not start");
        return EXIT_BAD_INPUT;
    }
    unsigned char bytes[SECRET_BYTES];
    char text[2 * SECRET_BYTES + 1];
    randombytes_buf(bytes, sizeof bytes);
    puts(sodium_bin2hex(text, sizeof text, bytes, sizeof bytes));
    return EXIT_OK;
}

static enum exit_status print_inspector_key(const struct arguments *arguments, struct error *error)
{
    struct link_keys keys;
    if (!argument(arguments, "secret-file")) {
        error_format(error, "--inspector-key needs --secret-file, since it comes from the secret");
        return EXIT_BAD_INPUT;
    }
    if (!pass_read_keys(arguments, &keys, error))
        return EXIT_BAD_INPUT;
    char text[LINK_INSPECTOR_TEXT_BYTES];
    link_keys_inspector_text(&keys, text);
    puts(text);
    return EXIT_OK;
}

/* Leaves `id` alone if the flag was not given. */
static bool read_id(const struct arguments *arguments, const char *flag, uint64_t *id,
                    struct error *error)
{
    const char *text = argument(arguments, flag);
    return !text || (inspect_parse_id(text, id) && *id != 0) ||
           error_set(error, "--%s is \"%s\", but must be a whole number above 0", flag, text);
}

static enum exit_status print_token(const struct arguments *arguments, struct error *error)
{
    struct token_request request = {
        .role = argument(arguments, "role"),
        .disclosure = argument(arguments, "disclosure"),
        .expires_s = TOKEN_LIFE_DEFAULT_S,
    };
    if (!read_id(arguments, "id", &request.client, error) ||
        !read_id(arguments, "entity", &request.entity, error) ||
        !argument_number(arguments, "expires-s", 0, TOKEN_LIFE_MAX_S, &request.expires_s, error))
        return EXIT_BAD_INPUT;
    if (!request.role && request.entity == 0)
        request.role = token_role_names[TOKEN_SPECTATOR];
    struct pass pass;
    enum exit_status status = pass_issue(arguments, request, &pass, error);
    if (status == EXIT_OK)
        puts(pass.token);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    bool secret = argument(arguments, "new-secret");
    bool inspector = argument(arguments, "inspector-key");
    if (secret && inspector) {
        error_format(&error, "give --new-secret or --inspector-key, not both");
        return command_fail(EXIT_BAD_INPUT, &error);
    }
    enum exit_status status = secret      ? print_new_secret(&error)
                              : inspector ? print_inspector_key(arguments, &error)
                                          : print_token(arguments, &error);
    return status == EXIT_OK ? status : command_fail(status, &error);
}

static const struct flag flags[] = {
    CONNECT_FLAGS,
    {"role", "ROLE", "player or spectator (player with --entity, else spectator)."},
    {"entity", "ID", "Whom the client plays."},
    {"disclosure", "NAME", "self, team or all (self for a player, all for a spectator)."},
    {"id", "ID", "The client's id, by which the host can revoke it (a random one)."},
    {"expires-s", "SECONDS", "How long the token can log in, at most 86400 (900)."},
    {"new-secret", NULL, "Print a new secret instead, to keep in a --secret-file."},
    {"inspector-key", NULL, "Print the read-only key that comes from --secret-file instead."},
    {0},
};

const struct command command_token = {
    .name = "token",
    .operands = "",
    .summary = "Sign a client's token for a live world, or make a secret.",
    .flags = flags,
    .run = run,
};
