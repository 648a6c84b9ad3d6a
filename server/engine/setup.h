/* What an engine is created with, and what it hands back. */
#pragma once

#include "engine/services.h"
#include "engine/status.h"
#include "engine/wire/options.h"
#include "engine/wire/packet.h"
#include "sim/world/frame.h"

enum {
    ENGINE_DEFAULT_MESSAGE_BYTES = 64 << 20,
    ENGINE_DEFAULT_MEMORY_MIB = 8192,
    ENGINE_DEFAULT_MESHES = 65536,
    ENGINE_DEFAULT_UPLOAD_BYTES = 1 << 30
};

/* Those of the config's limits that the engine enforces or names. 0 takes the default. */
struct engine_limits {
    uint32_t message_bytes, meshes, upload_bytes, memory_mib;
};

enum output_kind {
    OUTPUT_RESULT,     /* `number` is the last request done */
    OUTPUT_CHECKPOINT, /* one part; `number` is 1 for the first */
    OUTPUT_RELAY,      /* packets for relayed clients; drop it if the host is behind */
    OUTPUT_PROGRESS,   /* follows a frame's result, if the host asked for that */
    OUTPUT_ANSWER      /* `number` is the inspector's ticket */
};

struct output {
    enum output_kind kind;
    uint64_t number;
    struct packet *packet;
};

/* All that it points to is borrowed, and must stay as it is for the engine's life. */
struct engine_setup {
    const char *name;
    struct world_options options;
    struct engine_limits limits;
    const struct world_limits *world_limits; /* NULL for the defaults */
    /* These open the world's first frame. */
    const struct item *definitions;
    size_t definition_count;
    const uint8_t *match; /* the LINK_MATCH_BYTES that its tokens name; NULL for zeros */
    const struct client_limits *client_limits; /* NULL for the defaults */

    struct engine_services services;
    /* Hands over a packet, which the callee must release, and the status that goes with it. */
    void (*emit)(void *context, struct output output, const struct engine_status *status);
    void *context;
};
