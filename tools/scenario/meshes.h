/* A scenario's level and mesh files, on their way to the daemon. */
#pragma once

#include "cli/command.h"
#include "scenario/scenario.h"

#include <percept/host.h>

/* Imports and uploads each, and waits until it is built. `has_surface` tells whether the scenario
 * has a walkable surface at any time. */
enum exit_status meshes_upload(const struct scenario *scenario, percept_host *host,
                               bool *has_surface, struct error *error);
