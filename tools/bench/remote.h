/* A private perceptd on loopback, and worlds in it that play a script through libpercept. */
#pragma once

#include "bench/script.h"

#include <jansson.h>
#include <percept/host.h>
#include <sys/types.h>

struct remote {
    pid_t process;
    json_t *ready; /* its ready line */
};

struct remote remote_start(const char *perceptd);
void remote_stop(struct remote *remote);
/* "host", "client" or "http". */
const char *remote_address(const struct remote *remote, const char *link);
/* The value of the sample on /metrics that has this name, labels included. */
double remote_metric(const struct remote *remote, const char *name);

struct remote_world {
    percept_host *host;
    struct script script;
};

/* Connects and uploads the level. With no `remote`, the world is in this process. */
struct remote_world remote_world_start(const struct remote *remote, const char *name,
                                       struct script script);
/* Gives the milliseconds from adding the frame's first item to reading its last event. */
double remote_world_step(struct remote_world *world, int frame);
/* Returns once the world has done what follows a frame, such as making summaries. */
void remote_world_settle(struct remote_world *world);
void remote_world_stop(struct remote_world *world);
