/* Draws coverage from above: a plan of each storey, with the guards' routes, a scale and a legend.
 */
#pragma once

#include "coverage/coverage.h"

/* False in a build without libgd. */
bool picture_is_available(struct error *error);
/* Writes a PNG file. It shows each place's longest time, or with `shortest` its shortest. */
bool picture_write(const struct coverage *coverage, bool shortest, const char *path,
                   struct error *error);
