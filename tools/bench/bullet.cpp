#include "bench/bullet.h"

#include <btBulletCollisionCommon.h>

struct bullet {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btTriangleIndexVertexArray triangles;
    btBvhTriangleMeshShape shape{&triangles, true};
    btCollisionObject level;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};

    bullet(float *vertices, int vertex_count, int *indices, int triangle_count)
        : triangles(triangle_count, indices, 3 * sizeof(int), vertex_count, vertices,
                    3 * sizeof(float))
    {
        level.setCollisionShape(&shape);
        world.addCollisionObject(&level);
    }
};

bullet *bullet_create(float *vertices, size_t vertex_count, uint32_t *indices,
                      size_t triangle_count)
{
    return new bullet(vertices, static_cast<int>(vertex_count), reinterpret_cast<int *>(indices),
                      static_cast<int>(triangle_count));
}

void bullet_destroy(bullet *bullet)
{
    delete bullet;
}

bool bullet_blocks(const bullet *bullet, const float from[3], const float to[3])
{
    btVector3 start(from[0], from[1], from[2]), end(to[0], to[1], to[2]);
    btCollisionWorld::ClosestRayResultCallback result(start, end);
    bullet->world.rayTest(start, end, result);
    return result.hasHit();
}
