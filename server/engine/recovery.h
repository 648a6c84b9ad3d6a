/* Checkpoints going out to the host, and coming back. */
#pragma once

#include "engine/state.h"

/* Replaces `bytes` with a checkpoint of the world as it is now. */
void recovery_save(struct engine *engine, byte_array *bytes);
/* Emits the checkpoint that is due, if one is. */
void recovery_offer_checkpoint(struct engine *engine);
/* Takes the next part of a checkpoint, restores it after the last, and sends a result. */
void recovery_restore(struct engine *engine, const HostLink__RestorePart *part);
/* Drops what the last host had half sent, and tells the new one what is active. */
void recovery_change_host(struct engine *engine);
