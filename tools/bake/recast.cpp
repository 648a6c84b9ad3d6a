/* Recast's usual stages: voxels, filters, erosion, regions, contours, polygons, heights. The
 * simulation samples the result on a grid of its own, so the shapes of the polygons do not matter,
 * and the quickest way to make regions will do. */
#include "bake/recast.h"

#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace
{

/* Fine enough to tell a step from a ledge. A tall tile gets coarser voxels, to fit Recast's range.
 */
constexpr float voxel_height_m = 0.05F;
/* How far an outline may stray from its voxels. More would pinch narrow doorways shut. */
constexpr float outline_error_voxels = 1.0F;
constexpr int polygon_corners = 6;
/* Heights are sampled this far apart, and kept where they differ from the polygon's by this much.
 */
constexpr float detail_spacing_m = 1.0F, detail_error_m = 0.15F;
/* Smaller islands, such as the top of a post, are left out. */
constexpr float least_island_m2 = 0.5F;

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

struct voxel_scale {
    float height_m;
    int agent_height, agent_step;
};

voxel_scale scale_of(const recast_tile &tile)
{
    float height_m = std::max(voxel_height_m, tile.height_m / (RC_SPAN_MAX_HEIGHT - 1));
    return {height_m, static_cast<int>(std::lround(tile.agent_height_m / height_m)),
            static_cast<int>(std::lround(tile.agent_step_m / height_m))};
}

unsigned char area_of(bool walkable)
{
    return walkable ? RC_WALKABLE_AREA : RC_NULL_AREA;
}

bool fill_voxels(rcContext &context, const recast_tile &tile, voxel_scale scale,
                 rcHeightfield &voxels)
{
    float side_m = static_cast<float>(tile.side) * tile.voxel_m;
    const float min[] = {0, 0, 0}, max[] = {side_m, tile.height_m, side_m};
    bool good = rcCreateHeightfield(&context, voxels, tile.side, tile.side, min, max, tile.voxel_m,
                                    scale.height_m);
    for (size_t i = 0; good && i < tile.triangle_count; i++) {
        const recast_triangle &triangle = tile.triangles[i];
        good = rcRasterizeTriangle(&context, triangle.corners[0], triangle.corners[1],
                                   triangle.corners[2], area_of(triangle.walkable), voxels,
                                   scale.agent_step);
    }
    for (size_t i = 0; good && i < tile.span_count; i++) {
        const recast_span &span = tile.spans[i];
        auto low = static_cast<unsigned short>(span.low / scale.height_m);
        auto high = static_cast<unsigned short>(std::ceil(span.high / scale.height_m));
        good = rcAddSpan(&context, voxels, span.x, span.z, low,
                         std::max<unsigned short>(high, low + 1), area_of(span.walkable),
                         scale.agent_step);
    }
    return good;
}

bool find_floors(rcContext &context, const recast_tile &tile, voxel_scale scale,
                 rcCompactHeightfield &floors)
{
    owned<rcHeightfield> voxels(rcAllocHeightfield(), rcFreeHeightField);
    if (!voxels || !fill_voxels(context, tile, scale, *voxels))
        return false;
    rcFilterLowHangingWalkableObstacles(&context, scale.agent_step, *voxels);
    rcFilterLedgeSpans(&context, scale.agent_height, scale.agent_step, *voxels);
    rcFilterWalkableLowHeightSpans(&context, scale.agent_height, *voxels);
    return rcBuildCompactHeightfield(&context, scale.agent_height, scale.agent_step, *voxels,
                                     floors) &&
           rcErodeWalkableArea(&context, tile.agent_radius, floors);
}

/* Recast leaves its surface a voxel above the floor's. */
void emit_triangles(const recast_tile &tile, voxel_scale scale, rcPolyMeshDetail &detail)
{
    for (size_t i = 0; i < static_cast<size_t>(detail.nverts); i++)
        detail.verts[3 * i + 1] -= scale.height_m;
    for (size_t i = 0; i < static_cast<size_t>(detail.nmeshes); i++) {
        const unsigned int *mesh = &detail.meshes[4 * i];
        const float *vertices = &detail.verts[size_t{3} * mesh[0]];
        for (size_t triangle = mesh[2]; triangle < mesh[2] + mesh[3]; triangle++) {
            const unsigned char *corners = &detail.tris[4 * triangle];
            tile.emit(tile.context, &vertices[size_t{3} * corners[0]],
                      &vertices[size_t{3} * corners[1]], &vertices[size_t{3} * corners[2]]);
        }
    }
}

} // namespace

bool recast_is_present(void)
{
    return true;
}

bool recast_bake_tile(const recast_tile *tile)
{
    rcContext context(false);
    voxel_scale scale = scale_of(*tile);
    owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    owned<rcContourSet> outlines(rcAllocContourSet(), rcFreeContourSet);
    owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    int least_island = static_cast<int>(least_island_m2 / (tile->voxel_m * tile->voxel_m));
    bool good = floors && outlines && polygons && detail &&
                find_floors(context, *tile, scale, *floors) &&
                rcBuildRegionsMonotone(&context, *floors, tile->border, least_island, 0) &&
                rcBuildContours(&context, *floors, outline_error_voxels, 0, *outlines) &&
                rcBuildPolyMesh(&context, *outlines, polygon_corners, *polygons) &&
                rcBuildPolyMeshDetail(&context, *polygons, *floors, detail_spacing_m,
                                      detail_error_m, *detail);
    if (good)
        emit_triangles(*tile, scale, *detail);
    return good;
}
