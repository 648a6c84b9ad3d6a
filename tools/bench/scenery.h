/* The meshes that a real game places: its level cut into pieces, and props. */
#pragma once

#include "sim/geometry/model.h"

/* The same triangles as models of at most `most` each, as an engine exports a modular level. The
 * level must be one mesh. */
model_array scenery_pieces(const struct level *level, size_t most);
/* A twelve-sided barrel that stands on its origin. */
struct model *scenery_barrel(void);
