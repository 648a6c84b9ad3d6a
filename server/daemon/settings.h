/* All that perceptd can be told, by its config file or its flags. */
#pragma once

#include "base/array.h"
#include "engine/clients/limits.h"
#include "sim/world/frame.h"
#include "sim/world/limits.h"

enum log_format {
    LOG_FORMAT_TEXT,
    LOG_FORMAT_JSON
};

/* Read at the start; a reload changes only the last three. */
struct daemon_settings {
    const char *host_listen, *client_listen, *http_listen;
    const char *secret_file;
    uint32_t log_format;
    const char *levels, *record;
    uint32_t threads;
};

struct daemon_limits {
    uint32_t worlds, connections, connections_per_address;
    uint32_t message_bytes, requests_in_flight, backlog_bytes, unread_bytes;
    uint32_t meshes, upload_bytes, memory_mib;
    int64_t login_us, stall_us, hostless_us;
};

/* Owns all that it points to, in its arena. */
struct daemon_config {
    struct daemon_settings settings;
    struct daemon_limits limits;
    struct world_limits world_limits;
    struct client_limits client_limits;
    /* They open each new world's first frame. */
    const struct item *definitions;
    size_t definition_count;
    struct arena arena;
};

/* Every key of the config file but the definitions. */
extern const struct schema daemon_schema;

static inline bool is_given(const char *text)
{
    return text && text[0];
}

/* All defaults. */
void daemon_config_init(struct daemon_config *config);
/* Checks one key of daemon_schema and stores a copy of its value. */
bool daemon_config_set(struct daemon_config *config, const struct field *field,
                       struct error *error);
/* Fills in the addresses that were not given. */
void daemon_config_finish(struct daemon_config *config);
void daemon_config_free(struct daemon_config *config);
