/* Items between the wire's form and the simulation's. Neither direction copies names or values:
 * the result points into its source, and into the arena. */
#pragma once

#include "base/error.h"
#include "proto/host_link/host_link.pb-c.h"
#include "sim/world/frame.h"

/* They check only the shape: that kinds are known and that lengths agree. `wire` comes from
 * link_unpack, which aligns the poses. */
bool fields_from_wire(HostLink__Field *const *wire, size_t count, struct arena *arena,
                      const struct field **fields, struct error *error);
bool item_from_wire(const HostLink__Item *wire, struct arena *arena, struct item *item,
                    struct error *error);

HostLink__Item *item_to_wire(const struct item *item, struct arena *arena);
