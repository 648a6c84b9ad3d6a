/* A config with a count of its users. A world keeps the one it began with, through any reload. */
#pragma once

#include "daemon/settings.h"

struct shared_config {
    struct daemon_config values;
    size_t references;
};

/* Takes over `config`, and leaves it empty. */
struct shared_config *shared_config_create(struct daemon_config *config);
struct shared_config *shared_config_retain(struct shared_config *config);
void shared_config_release(struct shared_config *config);
