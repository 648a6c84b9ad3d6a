#include "spectate/pass.h"

#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* Random ids stay clear of a game's small ones, and exact as JSON numbers. */
#define RANDOM_ID_FLOOR (UINT64_C(1) << 52)

bool pass_read_keys(const struct arguments *arguments, struct link_keys *keys, struct error *error)
{
    const char *path = argument(arguments, "secret-file");
    const char *fault = path ? link_keys_read(path, keys) : link_keys_derive(NULL, keys);
    return !fault || error_set(error, "%s %s", path ? path : "the secret", fault);
}

void pass_reachable_address(const char *bound, const char *host_link, char *address, size_t size)
{
    struct link_address port;
    struct link_address daemon;
    if (link_address_parse(bound, &port) || strcmp(port.name, "0.0.0.0") != 0) {
        (void)snprintf(address, size, "%s", bound);
        return;
    }
    bool serves_both = !link_address_parse_remote(host_link, &daemon) &&
                       (daemon.family == LINK_IPV4 || daemon.family == LINK_NAME);
    (void)snprintf(address, size, "%s:%u", serves_both ? daemon.name : "127.0.0.1", port.port);
}

enum exit_status pass_issue(const struct arguments *arguments, struct token_request request,
                            struct pass *pass, struct error *error)
{
    struct link_keys keys;
    if (!pass_read_keys(arguments, &keys, error))
        return EXIT_BAD_INPUT;
    percept_host *inspector;
    enum exit_status status =
        connect_inspector(arguments, connect_world(arguments), &inspector, error);
    if (status != EXIT_OK)
        return status;
    if (request.client == 0) {
        randombytes_buf(&request.client, sizeof request.client);
        request.client = RANDOM_ID_FLOOR + request.client % RANDOM_ID_FLOOR;
    }
    request.keys = &keys;
    request.world = percept_inspector_world(inspector);
    request.match = percept_inspector_match(inspector);
    request.issued_us = token_stamp(0);
    const char *fault = token_mint(&request, pass->token);
    if (fault)
        error_format(error, "%s", fault);
    pass_reachable_address(percept_inspector_client_address(inspector), connect_address(arguments),
                           pass->address, sizeof pass->address);
    percept_host_destroy(inspector);
    sodium_memzero(&keys, sizeof keys);
    return fault ? EXIT_BAD_INPUT : EXIT_OK;
}
