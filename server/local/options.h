/* A host's options for an in-process world: those that any world has, and those that a daemon would
 * take from its config. */
#pragma once

#include "engine/clients/limits.h"
#include "engine/wire/options.h"
#include "sim/world/limits.h"

struct process_options {
    uint32_t threads;
    const char *levels, *inspect_listen; /* NULL or empty if not given */
};

struct local_options {
    struct world_options world;
    struct process_options process;
    struct world_limits world_limits;
    struct client_limits client_limits;
};

/* Texts are copied into `arena`. */
bool local_options_read(const HostLink__Login *login, struct arena *arena,
                        struct local_options *options, struct error *error);
