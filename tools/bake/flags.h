/* The flags of `percept cook` that ask for a walkable surface. */
#pragma once

#include "bake/bake.h"
#include "cli/command.h"

#define BAKE_FLAGS                                                                                 \
    {"walkable", NULL, "Bake a walkable surface into it, for sound and searches."},                \
        {"agent-radius", "M", "How far that surface keeps from walls (default 0.2)."},             \
        {"agent-height", "M", "The headroom that it needs (default 1.8)."},                        \
        {"agent-step", "M", "The highest step that it climbs (default 0.5)."},                     \
    {                                                                                              \
        "agent-slope", "DEG", "The steepest slope that it climbs (default 50)."                    \
    }

/* Fails on a number out of range, or on one given without --walkable. */
bool bake_read_flags(const struct arguments *arguments, struct bake_agent *agent,
                     struct error *error);
