#include "bench/clients.h"

#include "bench/measure.h"

#include <sys/resource.h>

enum {
    LOGIN_PATIENCE_MS = 30000
};

size_t poll_clients(const client_array *clients)
{
    size_t logged_in = 0;
    array_for(client, clients)
        logged_in += percept_client_poll(*client, 0) == PERCEPT_OK;
    return logged_in;
}

/* Each client has a socket. */
static void allow_many_files(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

void add_client(client_array *clients, const struct remote *remote, percept_host *host,
                uint64_t entity, const char *disclosure)
{
    allow_many_files();
    percept_item *grant = percept_host_item(host, "client");
    percept_set_id(grant, "id", clients->count + 1);
    percept_set_text(grant, "role", entity ? "player" : "spectator");
    if (entity)
        percept_set_id(grant, "entity", entity);
    if (disclosure)
        percept_set_text(grant, "disclosure", disclosure);
    const char *token = percept_host_token(host, grant);
    percept_client *client = percept_client_create(NULL, NULL);
    if (!token || !client)
        give_up("a client cannot be made: %s", percept_host_error(host));
    if (percept_client_connect(client, remote_address(remote, "client"), token) != PERCEPT_OK)
        give_up("%s", percept_client_error(client));
    array_push(clients, client);
}

void await_logins(const client_array *clients)
{
    double deadline = wall_ms() + LOGIN_PATIENCE_MS;
    while (poll_clients(clients) < clients->count)
        if (wall_ms() > deadline)
            give_up("only %zu of %zu clients logged in", poll_clients(clients), clients->count);
}

void close_clients(client_array *clients)
{
    if (poll_clients(clients) < clients->count)
        give_up("a client lost its connection during the run");
    array_for(client, clients)
        percept_client_destroy(*client);
    array_free(clients);
}
