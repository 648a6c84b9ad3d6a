/* Warnings about a level that is allowed, but cannot be what the game meant. Each is given in the
 * frame that brings the slip about, so none needs to be remembered. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "sim/geometry/affine.h"

#include <stdint.h>

struct world;

/* What the frame in hand has placed. A zeroed one is empty. */
struct unchecked_level {
    bool surface;              /* the first tile, or the first occluder */
    ARRAY(uint64_t) openings;  /* ids */
    ARRAY(uint32_t) occluders; /* the slots of new ones that are not movable */
    struct error complaint; /* about a change that no item made, so none could be refused; or "" */
};

typedef void (*warning_sink)(void *context, const char *message);

/* After a commit: checks what has been placed since the last call. `warn` may be NULL. */
void level_check_placed(struct world *world, warning_sink warn, void *context);
void unchecked_level_free(struct unchecked_level *unchecked);
