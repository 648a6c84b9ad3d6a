/* Events as scripts get them. */
#pragma once

#include "godot.h"

#include <percept/host.h>

/* A Dictionary of the members that the event's kind has, under their names in percept_event. */
struct variant event_dictionary(const percept_event *event);
