#include "bench/embree.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

struct embree {
    RTCDevice device;
    RTCScene scene;
};

struct embree *embree_create(const struct soup *soup)
{
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device)
        return NULL;
    struct embree *embree = memory_alloc(1, sizeof *embree);
    *embree = (struct embree){device, rtcNewScene(device)};
    rtcSetSceneFlags(embree->scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(embree->scene, RTC_BUILD_QUALITY_HIGH);

    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   sizeof *soup->vertices.items, soup->vertices.count),
           soup->vertices.items, soup->vertices.count * sizeof *soup->vertices.items);
    memcpy(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   3 * sizeof *soup->indices.items, soup->indices.count / 3),
           soup->indices.items, soup->indices.count * sizeof *soup->indices.items);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(embree->scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(embree->scene);
    return embree;
}

void embree_destroy(struct embree *embree)
{
    rtcReleaseScene(embree->scene);
    rtcReleaseDevice(embree->device);
    memory_free(embree);
}

const char *embree_version(void)
{
    return RTC_VERSION_STRING;
}

static struct RTCRay ray_between(struct vec3 from, struct vec3 to)
{
    return (struct RTCRay){.org_x = (float)from.x,
                           .org_y = (float)from.y,
                           .org_z = (float)from.z,
                           .dir_x = (float)(to.x - from.x),
                           .dir_y = (float)(to.y - from.y),
                           .dir_z = (float)(to.z - from.z),
                           .tfar = 1,
                           .mask = UINT32_MAX};
}

bool embree_blocks(const struct embree *embree, struct vec3 from, struct vec3 to)
{
    struct RTCRay ray = ray_between(from, to);
#if EMBREE_MAJOR >= 4
    rtcOccluded1(embree->scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(embree->scene, &context, &ray);
#endif
    return ray.tfar < 0;
}

bool embree_has_streams(void)
{
    return EMBREE_MAJOR < 4;
}

void embree_blocks_stream(const struct embree *embree, struct vec3 from, const struct vec3 *to,
                          size_t count, bool *blocked)
{
#if EMBREE_MAJOR >= 4
    for (size_t i = 0; i < count; i++)
        blocked[i] = embree_blocks(embree, from, to[i]);
#else
    struct RTCRay rays[EMBREE_STREAM_MAX];
    for (size_t i = 0; i < count; i++)
        rays[i] = ray_between(from, to[i]);
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded1M(embree->scene, &context, rays, (unsigned)count, sizeof *rays);
    for (size_t i = 0; i < count; i++)
        blocked[i] = rays[i].tfar < 0;
#endif
}
