/* The daemon's config file. */
#pragma once

#include "daemon/settings.h"

/* Reads the file over what `config` holds, and proves that a new world will take its definitions.
 * Paths in it count from the file's folder. On failure `config` may be partly changed: free it. */
bool config_load(const char *path, struct daemon_config *config, struct error *error);
