/* Edits a recorded frame so that it plays under other settings. */
#pragma once

#include "files/recording/replayer.h"

/* The profile that an item defines or edits, or NULL. */
const char *item_profile_name(const struct item *item);

/* Puts the override into the item, if that touches its profile. The new fields are in `arena`. */
bool override_item(const struct replayer_override *override, struct item *item,
                   struct arena *arena);

/* Puts the overrides into each item that touches their profile. After a restore, whose checkpoint
 * has the recorded settings, it also adds items for them at the end. */
void overrides_apply(const struct replayer_options *options, bool restored, struct frame *frame,
                     struct arena *arena);
