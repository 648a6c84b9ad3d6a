/* Playing a scenario for another command. */
#pragma once

#include "cli/command.h"

/* Plays it against a private daemon and writes the recording to `recording_path`. Prints no lines,
 * and checks no expectations. */
enum exit_status scenario_record(const char *scenario_path, const char *recording_path,
                                 struct error *error);
