/* Stances: named body shapes, such as `crouched`, that an entity takes with one field. */
#pragma once

#include "sim/world/definition.h"
#include "sim/world/entity.h"

struct world;

struct stance {
    struct definition definition; /* empty for a built-in one that was never edited */
    const char *name;
    /* Each may be left out: no points, or NaN. */
    struct body_points points;
    struct vec3 eye;
    double radius_m;
};

void stances_init(struct world *world);
/* Gives its number for an entity's `stance`: the index plus one. */
bool stance_find(const struct world *world, const char *name, uint32_t *number,
                 struct error *error);
/* After an item's fields were stored in `edited`: takes the stance that it names, if any. Of the
 * stance and the entity's own fields, whichever was set last wins; in one item, the fields do. */
bool stance_follow_item(const struct world *world, struct entity *edited, const struct item *item,
                        struct error *error);
void stances_free(struct world *world);
