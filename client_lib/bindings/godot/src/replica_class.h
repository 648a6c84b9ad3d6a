/* PerceptReplica: percept/client.h for scripts. */
#pragma once

#include "native_class.h"

extern const struct native_class replica_class;
