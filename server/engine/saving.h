/* Checkpoints on their way to the host.
 *
 * Encoding, summing and reading a large world's checkpoint take as long as many frames. So the
 * frame in which one is due only copies the records, and each later request does a slice of the
 * rest. That needs no thread, and the parts never queue up in front of a result. */
#pragma once

#include "engine/state.h"

/* Replaces `bytes` with a checkpoint of the world as it is now. */
void saving_whole(struct engine *engine, byte_array *bytes);
/* Starts the checkpoint that is due, if one is, and does the next slice. True if more is left. */
bool saving_continue(struct engine *engine);
/* Drops the checkpoint that is under way, if there is one. */
void saving_cancel(struct engine *engine);
