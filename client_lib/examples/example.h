/* What the example hosts share: connecting, and stopping at an error. */
#pragma once

#include <percept/host.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    TICK_HZ = 30,
    PATIENCE_MS = 30000
};

static inline int64_t time_us_of(int64_t tick)
{
    return tick * 1000000 / TICK_HZ;
}

static inline void check(const percept_host *host, percept_status status)
{
    if (status == PERCEPT_OK)
        return;
    fprintf(stderr, "%s: %s\n", percept_status_name(status), percept_host_error(host));
    exit(EXIT_FAILURE);
}

/* If the daemon has a secret, $PERCEPT_SECRET_FILE names the file that holds it. */
static inline percept_host *connect_host(const char *address, const char *world)
{
    percept_host *host = percept_host_create();
    if (!host)
        abort();
    const char *secret_file = getenv("PERCEPT_SECRET_FILE");
    if (secret_file)
        percept_set_text(percept_host_options(host), "secret_file", secret_file);
    check(host, percept_host_connect(host, address, world, PATIENCE_MS));
    return host;
}

/* Like percept_host_next_event, and logs what was refused. The rest of its frame has applied. */
static inline bool next_event(percept_host *host, percept_event *event)
{
    event->size = sizeof *event;
    if (!percept_host_next_event(host, event))
        return false;
    if (event->kind == PERCEPT_EVENT_REFUSED)
        fprintf(stderr, "refused: %s\n", event->text);
    return true;
}
