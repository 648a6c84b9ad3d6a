/* Bakes the walkable surface of a whole world. */
#pragma once

#include "bake/bake.h"
#include "base/coordinates.h"
#include "sim/world/frame.h"

/* Plays the frame in a simulation of its own, and bakes for a person what then stands there for
 * good: not occluders that are movable, owned or disabled, nor smoke. Items that place a mesh have
 * their `model`. `level` gets only a surface, which a `walkable` item can place. */
bool bake_frame(const struct frame *frame, enum coordinates coordinates, struct level *level,
                struct error *error);
