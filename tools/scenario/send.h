/* Handing items to libpercept. */
#pragma once

#include "sim/world/frame.h"

#include <percept/host.h>

/* Sets each of the item's fields on `target`. */
void send_fields(percept_item *target, const struct item *item);
