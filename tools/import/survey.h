/* Looks at a whole level for what is probably a slip in the export. */
#pragma once

#include "import/import.h"

void survey_level(const struct level *level, const char *path, enum coordinates coordinates,
                  warning_array *warnings);
