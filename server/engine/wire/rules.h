/* The verbs' rules in the form that goes to the library. */
#pragma once

#include "base/arena.h"
#include "proto/host_link/host_link.pb-c.h"

/* Gives a host's Welcome the rule of every verb. They last as long as the arena. */
void rules_to_wire(HostLink__Welcome *welcome, struct arena *arena);
