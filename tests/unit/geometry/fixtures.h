/* Small levels and shapes to cast rays at. */
#pragma once

#include "bench/random.h"
#include "sim/geometry/scene.h"

#define V(x, y, z) ((struct vec3){x, y, z})
#define UNTURNED ((struct quat){0, 0, 0, 1})

struct vec3 random_point(struct random *random, double reach);
struct quat random_rotation(struct random *random);

uint32_t add_part(struct level *level, const char *object, const char *material);
/* The triangles added next go into it. */
void add_mesh(struct level *level);
/* With vertices of its own, in the last mesh. */
void add_triangle(struct level *level, struct vec3 a, struct vec3 b, struct vec3 c, uint32_t part);
/* Cut into cells × cells squares. Its front is on the side of across × up. */
void add_sheet(struct level *level, struct vec3 corner, struct vec3 across, struct vec3 up,
               int cells, uint32_t part);
/* Square ground round the origin, with no two triangles in one plane. */
void add_hills(struct level *level, double side, int cells);
/* Closed, with its fronts outside. */
void add_block(struct level *level, struct vec3 least, struct vec3 size, int cells, uint32_t part);
/* Of the last mesh. `name` may be NULL. */
void add_instance(struct level *level, struct vec3 at, struct quat rotation, struct vec3 scale,
                  const char *name);
/* Places the last mesh as it is, if nothing is placed yet, then checks and builds the level. */
struct model *finish(struct level *level);

struct shape mesh_shape(struct model *model);
struct shape box_shape(struct vec3 center, struct vec3 size, uint16_t material);
/* Committed, with the shape in slot 0. */
struct scene *scene_of(struct shape shape);
void set_material(struct scene *scene, uint16_t index, double sight, double sound_loss_db);

/* Start it zeroed. */
struct eye {
    struct visibility_cache *cache;
    struct sight_scratch *scratch;
};

/* With the eye's cache. */
void eye_look(struct eye *eye, const struct scene *scene, struct vec3 from,
              struct sight_target *targets, size_t count);
void eye_free(struct eye *eye);

double sight_between(const struct scene *scene, struct vec3 from, struct vec3 to);
double loss_between(const struct scene *scene, struct vec3 from, struct vec3 to);
