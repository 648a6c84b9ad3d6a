/* Cuts faces into triangles. A fan would fill in a doorway, so concave ones lose an ear at a time.
 */
#pragma once

#include "engine/level/draft.h"

enum {
    POLYGON_CORNERS_MAX = 10000
};

/* Adds count − 2 triangles for a face of 3 to POLYGON_CORNERS_MAX of the draft's vertices. False if
 * the face crosses itself, so that they may not cover what was meant. */
bool polygon_add(struct draft *draft, const uint32_t *corners, size_t count, uint32_t part,
                 bool mirrored);
