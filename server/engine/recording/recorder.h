/* Records all that one world's simulation is given. A sink that fails or falls behind ends the
 * recording, but never holds up the world.
 *
 * One thread at a time may call in. Every call allows a NULL recorder. */
#pragma once

#include "engine/recording/sink.h"
#include "sim/sim.h"

struct recorder;

struct recorder_options {
    const char *world; /* its name */
    enum coordinates coordinates;
    const struct world_limits *limits; /* NULL for the defaults */
};

/* The sink is borrowed. With a NULL one, the bytes wait for recorder_take. */
struct recorder *recorder_create(struct recording_sink *sink,
                                 const struct recorder_options *options);
void recorder_destroy(struct recorder *recorder);

/* After each sim_step: exactly what it was given, and what it gave. Each mesh that the items place
 * is stored once. */
void recorder_frame(struct recorder *recorder, const struct frame *frame, const struct sim *sim,
                    const struct sim_result *result);
/* After a sim_load whose simulation replaces the world's: what it was given. */
void recorder_restore(struct recorder *recorder, const void *checkpoint, size_t size,
                      struct model *const *models, size_t model_count);
/* A query of the host's that the simulation answered, for replay to print again. */
void recorder_query(struct recorder *recorder, const struct item *query);

/* Appends the bytes made since the last call, if there is no sink. */
void recorder_take(struct recorder *recorder, byte_array *bytes);

/* True once, after the recording has stopped early. What was written by then still plays. */
bool recorder_stopped(struct recorder *recorder, struct error *why);
