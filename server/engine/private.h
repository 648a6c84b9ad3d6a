/* What the engine's files share. */
#pragma once

#include "engine/engine.h"
#include "engine/meshes.h"
#include "engine/recording/recorder.h"
#include "engine/wire/events.h"
#include "proto/host_link/framing.h"

typedef ARRAY(struct item) item_array;

struct engine {
    struct engine_setup setup;
    struct sim_options sim_options;
    struct sim *sim;
    struct meshes *meshes;
    struct recorder *disk_recorder, *host_recorder; /* or NULL */
    struct engine_status status;
    uint64_t done;    /* the last request's sequence */
    uint64_t results; /* the last result's number */
    uint64_t epoch;

    /* Definitions for the next frame: the config's go before the host's, and tuned ones after. */
    bool configured;
    item_array tuned;
    struct arena tuned_arena;

    int64_t checkpoint_due_us;
    byte_array restoring;
    size_t restoring_bytes; /* that were sent, even if they were too many to keep */

    /* Reused by each request. */
    struct link_arena wire_arena;
    struct arena arena;
    struct event_writer events;
    item_array items;
    ARRAY(size_t) origins; /* for each of the host's items in `items`, its index on the wire */
};

/* engine.c */
HostLink__Detail *engine_refuse(struct engine *engine, const char *name, uint64_t id,
                                const char *message);
void engine_warn(struct engine *engine, const char *source, const char *message);
void engine_collect_meshes(struct engine *engine);
/* Sends the events gathered so far, with whatever else `result` holds; it may be NULL. */
void engine_send_result(struct engine *engine, HostLink__Result *result);
void engine_emit(struct engine *engine, enum output_kind kind, uint64_t number,
                 const HostLink__Response *response);

/* frames.c */
void engine_run_batch(struct engine *engine, uint64_t sequence, const HostLink__Batch *batch);

/* queries.c */
void engine_answer_all(struct engine *engine, HostLink__Item *const *queries, size_t count,
                       bool from_host);

/* recovery.c */
void engine_save(struct engine *engine, byte_array *bytes);
void engine_restore(struct engine *engine, const HostLink__RestorePart *part);

/* tuning.c */
bool engine_tune(struct engine *engine, HostLink__Item *const *items, size_t count,
                 struct error *error);
