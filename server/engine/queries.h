/* The queries, and fields of queries, that the daemon handles in place of the simulation. */
#pragma once

#include "base/settings.h"

extern const struct schema checkpoint_query_schema, explain_extras_schema;
