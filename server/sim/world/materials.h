/* Named materials, and the rules that give them to a level's surfaces. */
#pragma once

#include "sim/geometry/scene.h"
#include "sim/world/definition.h"

struct world;

struct named_material {
    struct definition definition; /* empty for a built-in one that was never edited */
    const char *name;
    struct material material;
};

struct material_rule {
    struct definition definition;
    const char *object, *source;
    uint16_t material;
};

struct materials {
    ARRAY(struct named_material) all; /* by the scene's index */
    ARRAY(struct material_rule) rules;
    bool changed; /* since meshes last had their surfaces mapped */
};

/* Glass is solid, and smoke or foliage, which goes by depth, is not. */
static inline bool material_is_solid(const struct material *material)
{
    return isnan(material->sight_per_m) && material->layers != 0;
}

void materials_init(struct world *world);
bool materials_find(const struct materials *materials, const char *name, uint16_t *index,
                    struct error *error);
/* By the first rule that matches, else by the level's own material name, else MATERIAL_OF_SHAPE. */
uint16_t materials_for_surface(const struct materials *materials, struct level_part surface);
void materials_free(struct materials *materials);
