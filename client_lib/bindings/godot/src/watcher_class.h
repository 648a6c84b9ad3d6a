/* PerceptWatcher: finds changes for which Godot has no signal, such as a collider that moves. */
#pragma once

#include "native_class.h"

extern const struct native_class watcher_class;
