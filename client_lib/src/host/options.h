/* The options that the library itself acts on. The engine checks the rest, including misspelt
 * ones. */
#pragma once

#include "state.h"

/* Applies the options to the host and its link. */
percept_status percept_options_read(percept_host *host);
