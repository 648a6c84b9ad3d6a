#include "sim/world/limits.h"

#define LIMIT(member, initial, most, help)                                                         \
    SETTING(struct world_limits, member, INTEGER, initial, 1, most, help)

static const struct setting rows[] = {
    LIMIT(entities, 200000, 4000000, "Entities in a world."),
    LIMIT(occluders, 1000000, 16000000, "Occluders in a world, placed meshes included."),
    LIMIT(openings, 8192, 32768, "Openings in a world."),
    LIMIT(walkable_tiles, 65536, 1000000, "Tiles of the walkable surface in a world."),
    LIMIT(walkable_m2, 2000000, 64000000, "Square metres of walkable surface in a world."),
    LIMIT(links, 16384, 1000000, "Links of the walkable surface in a world."),
    LIMIT(definitions, 4096, 60000,
          "Profiles, materials, level material rules, stances and pain types in a world, each."),
    LIMIT(trails, 200000, 16000000, "Trail marks alive in a world."),
    LIMIT(overrides, 200000, 16000000,
          "Team relations, pair relations and held reports in a world, each."),
    LIMIT(beliefs, 2000000, 1e9,
          "Beliefs in a world, shared equally among its observers; each may keep at least 256."),
    LIMIT(subscriptions, 16384, 1000000, "Subscriptions in a world."),
    LIMIT(lights, 65536, 1000000, "Lights in a world."),
};

const struct settings_table world_limits_table =
    SETTINGS_TABLE("limits", struct world_limits, rows);
