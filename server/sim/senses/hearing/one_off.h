/* The verb `sound`. */
#pragma once

#include "sim/senses/sense.h"

extern const struct sense_verb sound_verb;
