/* Takes the place of recast.cpp in a build without Recast. */
#include "bake/recast.h"

bool recast_is_present(void)
{
    return false;
}

bool recast_bake_tile(const struct recast_tile *tile)
{
    (void)tile;
    return false;
}
