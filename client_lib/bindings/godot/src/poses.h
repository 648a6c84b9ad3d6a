/* Reads nodes' poses in C, since a script would spend more on that than the whole step takes. */
#pragma once

#include "native_class.h"

/* add_poses(ids, bodies, heads). The last two hold the instance ids of Node3Ds that are in the
 * tree. A head may be 0, for an entity that looks the way that it faces. */
method_function host_add_poses;
