/* White space that editors and web pages leave in a file, and that libyaml would refuse. */
#pragma once

#include "base/array.h"

/* Makes it plain, in UTF-8 text. Lines and columns stay where they were. */
void whitespace_tidy(byte_array *text);
