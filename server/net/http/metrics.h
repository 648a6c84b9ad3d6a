/* What the daemon counts, and its form as Prometheus text. docs/operations.md lists the names. */
#pragma once

#include "engine/clients/counters.h"
#include "engine/status.h"
#include "net/host_link/counters.h"

struct world_metrics {
    const char *name;
    bool has_host;
    struct sim_stats last; /* of the last frame */
    size_t queued_frames, clients;
    /* Since the world was created. */
    struct step_times steps;
    uint64_t rays, events, refused_items;
};

struct metrics {
    ARRAY(struct world_metrics) worlds;
    struct host_counters host_link;
    struct client_counters client_link;
};

void metrics_write(const struct metrics *metrics, byte_array *text);
