/* An OBJ file's material library. Only which materials are see-through matters here. */
#pragma once

#include "import/importer.h"

/* `name` is as `mtllib` gives it. A library that is missing or unreadable changes no geometry, so
 * it is passed over. */
void mtl_read(struct importer *importer, const char *name);
