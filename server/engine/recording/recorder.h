/* Records all that one world's simulation is given. A thread of its own writes the file, so a slow
 * or full disk can end the recording but never holds up the world.
 *
 * One thread at a time may call in. Every call but recorder_open allows a NULL recorder. */
#pragma once

#include "sim/sim.h"

enum {
    RECORDER_QUEUE_BYTES = 64 << 20
};

struct recorder;

struct recorder_options {
    const char *world; /* its name */
    enum coordinates coordinates;
    const struct world_limits *limits; /* NULL for the defaults */
    size_t queue_bytes; /* how far the disk may fall behind; 0 for RECORDER_QUEUE_BYTES */
};

/* Creates or empties the file. With a NULL path there is no file or thread, and the bytes wait for
 * recorder_take. NULL on failure. */
struct recorder *recorder_open(const char *path, const struct recorder_options *options,
                               struct error *error);
/* Waits for what is queued to be written. False if the recording stopped early and
 * recorder_stopped has not yet said so. */
bool recorder_close(struct recorder *recorder, struct error *error);

/* After each sim_step: exactly what it was given, and what it gave. Each mesh that the items place
 * is stored once. */
void recorder_frame(struct recorder *recorder, const struct frame *frame, const struct sim *sim,
                    const struct sim_result *result);
/* After a sim_load whose simulation replaces the world's: what it was given. */
void recorder_restore(struct recorder *recorder, const void *checkpoint, size_t size,
                      struct model *const *models, size_t model_count);
/* A query of the host's that the simulation answered, for replay to print again. */
void recorder_query(struct recorder *recorder, const struct item *query);

/* Appends the bytes made since the last call, if there is no file. */
void recorder_take(struct recorder *recorder, byte_array *bytes);

/* True once, after the recording has stopped early. What was written by then still plays. */
bool recorder_stopped(struct recorder *recorder, struct error *why);
