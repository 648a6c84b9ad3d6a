#include "daemon/shared_config.h"

struct shared_config *shared_config_create(struct daemon_config *config)
{
    struct shared_config *shared = memory_alloc(1, sizeof *shared);
    *shared = (struct shared_config){.values = *config, .references = 1};
    *config = (struct daemon_config){0};
    return shared;
}

struct shared_config *shared_config_retain(struct shared_config *config)
{
    config->references++;
    return config;
}

void shared_config_release(struct shared_config *config)
{
    if (--config->references > 0)
        return;
    daemon_config_free(&config->values);
    memory_free(config);
}
