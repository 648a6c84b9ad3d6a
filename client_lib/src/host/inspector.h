/* The inspector's side of the host link. It is private to our tools, which link the static library:
 * the shared one does not export it.
 *
 * An inspector is a percept_host that holds no world. Options, queries, poll and events work as
 * they do for a host; submitting, uploading and restoring are refused. When poll has reconnected,
 * each query that was waiting has had a PERCEPT_EVENT_REFUSED. */
#pragma once

#include "proto/host_link/host_link.pb-c.h"

#include <percept/host.h>

/* In place of percept_host_connect, but it tries only once. An empty `world` is the daemon's only
 * one; NULL is none, which only proves that the daemon answers and that the secret is right.
 * PERCEPT_DENIED if there is no such world. */
percept_status percept_inspector_connect(percept_host *inspector, const char *address,
                                         const char *world, uint32_t timeout_ms);

/* Sends the open frame's items, which must be definitions, to join the host's next frame. The
 * answer is a PERCEPT_EVENT_REPLY or a PERCEPT_EVENT_REFUSED. */
percept_status percept_inspector_tune(percept_host *inspector);

/* Asks for what the viewer draws. The answer is the `bytes` of a reply whose `id` is `request`. */
percept_status percept_inspector_snapshot(percept_host *inspector, uint64_t request,
                                          const void *bytes, size_t size);

/* Asks again how the chosen world stands. After a failure, only destroy the inspector. */
percept_status percept_inspector_refresh(percept_host *inspector, uint32_t timeout_ms);

/* These tell how things stood on connecting or at the last refresh, and last until the next. */

/* Its `worlds` are the one chosen, or all if none was. */
const HostLink__Answer *percept_inspector_directory(const percept_host *inspector);
/* The daemon's, such as "1.0.0". */
const char *percept_inspector_release(const percept_host *inspector);
/* Where the daemon listens for ENet. */
const char *percept_inspector_client_address(const percept_host *inspector);
/* These three need a chosen world. A match has LINK_MATCH_BYTES. */
const char *percept_inspector_world(const percept_host *inspector);
const char *percept_inspector_coordinates(const percept_host *inspector);
const uint8_t *percept_inspector_match(const percept_host *inspector);
