/* What a host chooses for its world when it creates it. */
#pragma once

#include "base/settings.h"
#include "proto/host_link/host_link.pb-c.h"

struct world_options {
    uint32_t coordinates;
    int64_t checkpoint_interval_us;
    bool progress, allow_tuning, record;
};

extern const struct schema world_options_schema;

/* Also checks the rest of what a host's login must have. */
bool world_options_read(const HostLink__Login *login, struct world_options *options,
                        struct error *error);
