/* Players in the game's own process: the client transport of an in-process world.
 *
 * A client finds its world by its token, among all that are open. It may run on another thread than
 * the world, and may outlive it. */
#pragma once

#include "engine/clients/messages.h"

struct players;

/* Copies its arguments. NULL if memory has run out. */
struct players *players_open(const char *name, const uint8_t match[LINK_MATCH_BYTES],
                             const struct link_keys *keys);
/* For the world's engine. It lasts until players_close. */
const struct client_transport *players_transport(const struct players *players);
/* Ends every session. The engine must have finished with the transport. NULL is allowed. */
void players_close(struct players *players);
