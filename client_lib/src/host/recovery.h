/* Resuming from a checkpoint: the game's own, or the latest one when the daemon has lost the world.
 *
 * After a loss the new world gets, in order: the grants, at once; the game's meshes; the
 * latest checkpoint; the journal; the grants again; the backlog; and the frame that holds the
 * game's set-up. */
#pragma once

#include "state.h"

/* Records the frame that was just added to the outbox. */
void percept_recovery_note_frame(percept_host *host, HostLink__Item *const *items, size_t count,
                                 int64_t time_us);
/* Collects one part of a checkpoint that the daemon sent unasked. */
void percept_recovery_add_part(percept_host *host, const HostLink__CheckpointPart *part);
/* Call when the game's restore with this serial has succeeded. */
void percept_recovery_restored(percept_host *host, int64_t serial, int64_t time_us);
/* Call when the daemon has made the world anew and the outbox is empty. */
void percept_recovery_lose_world(percept_host *host);
/* Call when the game has taken its PERCEPT_EVENT_WORLD_LOST. */
void percept_recovery_begin_set_up(percept_host *host);
/* Call before a frame or a restore. After a loss, it queues the checkpoint and the journal,
 * unless they would take the world's time past `latest_us`. */
percept_status percept_recovery_prepare(percept_host *host, int64_t latest_us);
/* Queues the game's own checkpoint. */
percept_status percept_recovery_restore(percept_host *host, const void *bytes, size_t size);
void percept_recovery_free(struct recovery *recovery);
