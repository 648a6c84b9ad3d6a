/* Plays a scenario as a game would, through libpercept alone. */
#pragma once

#include "cli/command.h"
#include "scenario/expect.h"
#include "scenario/printer.h"

/* Each text may be NULL. */
struct play_options {
    const char *address; /* without one, a private daemon is started */
    const char *world, *secret_file, *record_file;
    bool realtime;
    struct printer *printer;         /* or NULL */
    expectation_array *expectations; /* or NULL; they are shown each line, but not judged */
};

enum exit_status scenario_play(const struct scenario *scenario, const struct play_options *options,
                               struct error *error);
