/* What must hold, beyond each setting's own range, before the daemon listens. */
#pragma once

#include "daemon/settings.h"
#include "proto/host_link/keys.h"

/* Reads the secret. With none, only loopback may be served, unless `insecure`. */
bool check_access(const struct daemon_settings *settings, bool insecure, struct link_keys *keys,
                  struct error *error);
/* With `create`, makes the folder for recordings if it is missing. */
bool check_folders(const struct daemon_settings *settings, bool create, struct error *error);
