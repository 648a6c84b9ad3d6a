/* Sound spreads round a narrow obstacle, such as a post. */
#pragma once

#include "sim/senses/hearing/sound.h"

/* Replaces the route if one that steps `spread_m` to a side of the straight line is louder. */
void spread_improve(const struct world *world, const struct sound *sound, const struct ear *ear,
                    struct sound_hint hint, struct route *route);
