/* --set PROFILE.SETTING=VALUE */
#pragma once

#include "cli/command.h"
#include "files/recording/replayer.h"

/* The profiles that a flag may name. */
struct known_profiles {
    const char *owner; /* for errors, such as "the recording" */
    struct text_list names;
    bool may_have_others;
    enum coordinates coordinates;
};

/* Reads one flag's value, into `arena`. */
bool set_flag_read(const char *text, const struct known_profiles *known, struct arena *arena,
                   struct replayer_override *override, struct error *error);
/* Fills in the overrides of `options`, in `arena`. */
bool set_flags_read(const struct arguments *arguments, const struct recording_info *info,
                    struct arena *arena, struct replayer_options *options, struct error *error);

/* Fails if the changed run refused a profile that the recorded run took. */
bool set_flags_check(const struct played_frame *recorded, const struct played_frame *changed,
                     struct error *error);
