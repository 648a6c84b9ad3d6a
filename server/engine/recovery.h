/* Checkpoints that come back from the host, and a new host's start. */
#pragma once

#include "engine/state.h"

/* Takes the next part of a checkpoint, restores it after the last, and sends a result. */
void recovery_restore(struct engine *engine, const HostLink__RestorePart *part);
/* Drops what the last host had half sent, and tells the new one what is active. */
void recovery_change_host(struct engine *engine);
/* Sends a result together with the list of all that is active or not at rest. */
void recovery_send_with_state(struct engine *engine, HostLink__Result *result);
/* After a reset: time has gone back, so clients start afresh and a checkpoint is due. */
void recovery_start_level(struct engine *engine);
