/* A world as the loop thread sees it: its life, and what comes back from its thread. */
#pragma once

#include "daemon/state.h"

struct hosted_world *hosted_find(const struct daemon *daemon, const char *name);
/* NULL if the system grants no thread. */
struct hosted_world *hosted_create(struct daemon *daemon, const HostLink__Login *login,
                                   const struct world_options *options);
/* Frees the world's name at once, and the world when its thread has finished. */
void hosted_end(struct hosted_world *world, bool do_requests, const char *why);
/* Ends a world whose host has been away for too long, and abandons one that is slow to end. */
void hosted_tick(struct hosted_world *world);
/* Closes the clients' port and the timer if the daemon is stopping and its last world has gone. */
void hosted_finish_stopping(struct daemon *daemon);
