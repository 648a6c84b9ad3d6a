/* Matches a world's work to its host: whether it has one, and whether that one keeps up. */
#pragma once

#include "daemon/state.h"

/* `host` may be NULL. */
void pace_set_host(struct hosted_world *world, struct peer *host);
/* Holds the world while its host is behind with its reading. */
void pace_update(struct hosted_world *world);
