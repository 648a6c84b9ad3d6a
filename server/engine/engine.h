/* One world's work: it turns a host's requests into results. It has no socket, thread, clock or
 * file of its own, so the daemon and a game's process run the same code. One thread at a time may
 * call into it.
 *
 *     engine -> frames -> queries -> saving -> results -> clients, meshes, recording, wire
 *            -> recovery, tuning, inspect
 */
#pragma once

#include "engine/setup.h"

struct engine;

/* If the caller is in a memory_run, its account gets the limit `memory_mib`. */
struct engine *engine_create(const struct engine_setup *setup);
/* Waits for a background job that is running. The services may be ended afterwards. */
void engine_destroy(struct engine *engine);

/* Takes any bytes as a host's numbered Request, and emits its result. `bytes` is NULL for one that
 * was too large to read. */
void engine_request(struct engine *engine, uint64_t sequence, const uint8_t *bytes, size_t size);
/* Call after each request. It emits the checkpoint that is due, or the next slice of a large one.
 * True if more slices are left. */
bool engine_offer_checkpoint(struct engine *engine);
/* Starts afresh with a host that has none of the world's history. */
void engine_change_host(struct engine *engine);
/* Takes any bytes as a Request that holds an Inspect, and emits its answer. */
void engine_inspect(struct engine *engine, uint64_t ticket, const uint8_t *bytes, size_t size);
/* Holds what relayed clients gave the game, for the next frame or engine_serve. */
void engine_relay(struct engine *engine, const HostLink__Relay *relay);
/* Reports meshes that are ready, lets in clients that wait, and resends what they have lost. */
void engine_serve(struct engine *engine);
/* Logs a warning about one of the services, and gives it to the host with the next result. */
void engine_warn(struct engine *engine, const char *source, const char *message);
