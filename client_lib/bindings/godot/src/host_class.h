/* PerceptHost: percept/host.h for scripts. */
#pragma once

#include "native_class.h"

extern const struct native_class host_class;
