/* A host's life: creating, connecting, polling and leaving. Most of it is in percept/host.h. */
#pragma once

#include "state.h"

/* Reads the options and opens the link. It does not wait for the other end. */
percept_status percept_host_start(percept_host *host, HostLink__Role role, const char *address,
                                  const char *world);
