/* Ray casts as a game engine's physics makes them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct bullet;

/* Borrows the arrays: three numbers for each vertex and for each triangle. */
struct bullet *bullet_create(float *vertices, size_t vertex_count, uint32_t *indices,
                             size_t triangle_count);
void bullet_destroy(struct bullet *bullet);
bool bullet_blocks(const struct bullet *bullet, const float from[3], const float to[3]);

#ifdef __cplusplus
}
#endif
