/* Keeps a world's placed meshes in line with what the game has uploaded: from frame to frame, and
 * when a checkpoint that was saved with other geometry is restored. */
#pragma once

#include "engine/state.h"

/* Notes that the id has been uploaded or released, for the next frame. */
void placements_note(struct engine *engine, uint64_t id, bool released);
/* Adds the updates that were noted to the frame's items. It waits for a build only if an occluder
 * needs it, so which frame first has the new mesh never depends on the machine's speed. */
void placements_add_updates(struct engine *engine);
/* Gives a world that has just been loaded the meshes that are under its ids now, and warns of each
 * kind of difference. */
void placements_reconcile(struct engine *engine, bool from_this_match);
