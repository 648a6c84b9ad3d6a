/* Players and spectators of a private daemon, all in the benchmark's own process. */
#pragma once

#include "bench/remote.h"

#include <percept/client.h>

typedef ARRAY(percept_client *) client_array;

/* Counts those that are logged in. */
size_t poll_clients(const client_array *clients);
/* A player of `entity`, or with 0 a spectator. The next frame grants it. */
void add_client(client_array *clients, const struct remote *remote, percept_host *host,
                uint64_t entity, const char *disclosure);
void await_logins(const client_array *clients);
void close_clients(client_array *clients);
