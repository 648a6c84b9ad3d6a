/* A client's replica as a screen of detection meters, the most confident first. */
#pragma once

#include "spectate/directory.h"

#include <percept/client.h>
#include <stdio.h>

/* Redraws from the top left, in at most `height` lines. */
void meters_draw(FILE *out, const percept_client *client, struct name_directory *names,
                 const char *status, int height);
