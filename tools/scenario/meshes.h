/* A scenario's level and mesh files, on their way to the daemon. */
#pragma once

#include "cli/command.h"
#include "scenario/actors.h"

#include <percept/host.h>

/* Imports and uploads each, and waits until it is built. The actors learn of any walkable surface.
 */
enum exit_status meshes_upload(const struct scenario *scenario, percept_host *host,
                               struct actors *actors, struct error *error);
