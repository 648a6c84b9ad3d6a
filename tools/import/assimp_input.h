/* What Assimp is given to read. It takes some damaged files as they come, refuses some valid ones,
 * and drops what FBX says is hidden, so each is checked or rewritten in memory first. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Leaves `bytes` empty where Assimp should read the file itself. Errors start with the path. */
bool assimp_input_prepare(const char *path, byte_array *bytes, struct error *error);
