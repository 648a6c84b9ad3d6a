/* The built-in senses, in the order in which they sample. */
#include "sim/senses/sense.h"

extern const struct sense sight_sense, hearing_sense, touch_sense, damage_sense, custom_sense;

const struct sense *const built_in_senses[] = {
    &sight_sense, &hearing_sense, &touch_sense, &damage_sense, &custom_sense, NULL,
};
