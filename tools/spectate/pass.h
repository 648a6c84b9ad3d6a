/* Signing a token for a live world, from the command line. */
#pragma once

#include "cli/command.h"
#include "proto/client_link/token.h"
#include "proto/host_link/address.h"

struct pass {
    char token[TOKEN_TEXT_MAX];
    char address[LINK_HOST_BYTES + 8]; /* where to use it */
};

/* The keys of --secret-file, or of no secret. */
bool pass_read_keys(const struct arguments *arguments, struct link_keys *keys, struct error *error);

/* Asks the daemon which match is on, and signs `request` for it. Of the request, only the client's
 * own fields are needed; a `client` of 0 picks an id at random. */
enum exit_status pass_issue(const struct arguments *arguments, struct token_request request,
                            struct pass *pass, struct error *error);

/* Where to reach a client port that is bound to `bound`, given where the host link was reached. */
void pass_reachable_address(const char *bound, const char *host_link, char *address, size_t size);
