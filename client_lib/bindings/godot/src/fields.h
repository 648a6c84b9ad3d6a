/* Gives an item the entries of a script's Dictionary as its fields. */
#pragma once

#include <percept/host.h>

/* A value is a bool, number, text, Vector3 or Quaternion, or a list of one of the first four. Null
 * clears an optional field. Anything else is left out, with an error in Godot's log. */
void fields_set(percept_item *item, const void *dictionary);
