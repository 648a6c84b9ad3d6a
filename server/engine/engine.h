/* One world's work: it turns a host's requests into results. It has no socket and no queue, and one
 * thread at a time may call into it. */
#pragma once

#include "daemon/settings.h"
#include "engine/wire/options.h"
#include "engine/wire/packet.h"
#include "net/client_link/client_link.h"
#include "net/http/metrics.h"

struct engine;

enum output_kind {
    OUTPUT_RESULT,     /* `number` is the last request done */
    OUTPUT_CHECKPOINT, /* one part */
    OUTPUT_ANSWER      /* `number` is the inspector's ticket */
};

struct output {
    enum output_kind kind;
    uint64_t number;
    struct packet *packet;
};

struct engine_status {
    int64_t time_us;
    struct sim_stats last;
    struct step_times steps;
    uint64_t rays, events, refused_items;
};

/* All of it is borrowed, and stays as it is for the engine's life. */
struct engine_setup {
    const char *name;
    struct world_options options;
    const struct daemon_config *config;
    struct client_world *clients;
    uint64_t epoch; /* that the clients have at first */
    /* Hands over a packet, and the status that goes with it. */
    void (*emit)(void *context, struct output output, const struct engine_status *status);
    /* From any thread: asks for engine_serve. */
    void (*wake)(void *context);
    void *context;
};

struct engine *engine_create(const struct engine_setup *setup);
void engine_destroy(struct engine *engine);

/* Takes any bytes as a host's numbered Request, and emits its result. `bytes` is NULL for one that
 * was too large to read. */
void engine_request(struct engine *engine, uint64_t sequence, const uint8_t *bytes, size_t size);
/* Emits the checkpoint that is due, if one is. */
void engine_offer_checkpoint(struct engine *engine);
/* Starts afresh with a host that has none of the world's history. */
void engine_change_host(struct engine *engine);
/* Takes any bytes as a Request that holds an Inspect, and emits its answer. */
void engine_inspect(struct engine *engine, uint64_t ticket, const uint8_t *bytes, size_t size);
/* Reports meshes that are ready, and lets in clients that wait. */
void engine_serve(struct engine *engine);

/* The epoch for a world that starts now: above any before it, also across a restart. */
uint64_t engine_new_epoch(uint64_t last);
