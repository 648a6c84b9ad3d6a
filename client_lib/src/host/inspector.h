/* The inspector's side of the host link. It is private to our tools, which link the static library:
 * the shared one does not export it.
 *
 * An inspector is a percept_host that holds no world. Options, queries, poll and events work as
 * they do for a host; submitting, uploading and restoring are refused. When poll has reconnected,
 * each query that was waiting has had a PERCEPT_EVENT_REFUSED. */
#pragma once

#include <percept/host.h>

/* In place of percept_host_connect. With a NULL world it only proves that the daemon answers and
 * that the secret is right. PERCEPT_DENIED if there is no such world. */
percept_status percept_inspector_connect(percept_host *inspector, const char *address,
                                         const char *world, uint32_t timeout_ms);

/* Sends the open frame's items, which must be definitions, to join the host's next frame. The
 * answer is a PERCEPT_EVENT_REPLY or a PERCEPT_EVENT_REFUSED. */
percept_status percept_inspector_tune(percept_host *inspector);

/* The world's coordinates, by name. */
const char *percept_inspector_coordinates(const percept_host *inspector);
