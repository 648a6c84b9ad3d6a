/* Turns the responses that have arrived into events for the game. */
#pragma once

#include "state.h"

/* Never waits. */
void percept_receive(percept_host *host);
