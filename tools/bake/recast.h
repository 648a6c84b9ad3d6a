/* Recast, which is C++, behind one C function that bakes one square tile. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Positions are in metres from the tile's lowest corner, border included. */
struct recast_triangle {
    float corners[3][3];
    bool walkable;
};

/* Part of a column of voxels that is solid all through. */
struct recast_span {
    int x, z;
    float low, high;
    bool walkable;
};

struct recast_tile {
    int side, border; /* in voxels; the side includes a border at each end */
    float voxel_m, height_m;
    int agent_radius; /* in voxels */
    float agent_height_m, agent_step_m;
    const struct recast_triangle *triangles;
    size_t triangle_count;
    const struct recast_span *spans;
    size_t span_count;
    void (*emit)(void *context, const float *a, const float *b, const float *c);
    void *context;
};

/* Whether this build has Recast. */
bool recast_is_present(void);
/* Emits the triangles of the surface within the border. False if Recast fails. */
bool recast_bake_tile(const struct recast_tile *tile);

#ifdef __cplusplus
}
#endif
