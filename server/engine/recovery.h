/* Checkpoints that come back from the host, and a new host's start. */
#pragma once

#include "engine/state.h"

/* Takes the next part of a checkpoint, restores it after the last, and sends a result. */
void recovery_restore(struct engine *engine, const HostLink__RestorePart *part);
/* Drops what the last host had half sent, and tells the new one what is active. */
void recovery_change_host(struct engine *engine);
