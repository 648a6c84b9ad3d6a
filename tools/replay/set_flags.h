/* --set PROFILE.SETTING=VALUE */
#pragma once

#include "cli/command.h"
#include "files/recording/replayer.h"

/* Fills in the overrides of `options`, in `arena`. */
bool set_flags_read(const struct arguments *arguments, const struct recording_info *info,
                    struct arena *arena, struct replayer_options *options, struct error *error);

/* Fails if the changed run refused a profile that the recorded run took. */
bool set_flags_check(const struct played_frame *recorded, const struct played_frame *changed,
                     struct error *error);
