/* Walls, floors and listeners for the tests of hearing and of the walkable surface. */
#pragma once

#include "sim/state.h"
#include "unit/geometry/fixtures.h"
#include "unit/sim/stage.h"

/* Level ground between two corners. */
struct model *floor_model(double x0, double z0, double x1, double z1, double y);
/* Makes the last item that was given place this mesh. The caller still holds it. */
void with_model(struct sim_stage *stage, struct model *model);
/* A box between two corners. `more` is added to its item. */
void give_block(struct sim_stage *stage, int id, struct vec3 min, struct vec3 max,
                const char *more);
/* As stage_restore, with the meshes that the world places. */
void restore_with_models(struct sim_stage *stage);

/* The last frame's first event of hearing that has this observer and is not `inactive`, or NULL. */
const struct event *heard_by(const struct sim_stage *stage, uint64_t observer);
/* Its level, or -INFINITY. */
double level_at(const struct sim_stage *stage, uint64_t observer);
const char *hearing_text(struct sim_stage *stage, int observer, int target);

#define EARS_ONLY "sight.enabled=0 touch.enabled=0 hearing.interval_s=0"
