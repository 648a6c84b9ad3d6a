/* A replay's lines, which are those of `percept run`. */
#pragma once

#include "files/recording/replayer.h"
#include "scenario/printer.h"

/* The frame's events, then the answers to what the host asked after it. */
void output_frame(struct printer *printer, struct sim *sim, const struct played_frame *played);

/* `pair` is "OBSERVER,TARGET", each an id or a name. */
bool output_explanation(struct printer *printer, struct sim *sim, const char *pair,
                        struct error *error);
