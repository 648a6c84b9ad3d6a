/* A kind of item, declared beside the code that applies it. */
#pragma once

#include "base/settings.h"
#include "sim/world/frame.h"

struct world;

/* A frame's items apply stage by stage, and in their own order within a stage. */
enum verb_stage {
    STAGE_DEFINE,
    STAGE_CHANGE,
    STAGE_ACT
};

struct world_verb {
    struct schema schema;
    enum verb_stage stage;
    /* Changes nothing when it fails. */
    bool (*apply)(struct world *world, const struct item *item, struct error *error);
};

#define SECONDS_LIMIT 1e7

/* Rows that many verbs have. */
#define REQUIRED_ID(owner, member, help)                                                           \
    SETTING(owner, member, ID, 0, 1, 0, help, .flags = SETTING_REQUIRED)
#define REQUIRED_NAME(owner, member, help)                                                         \
    SETTING(owner, member, TEXT, 0, 1, NAME_MAX_BYTES, help, .flags = SETTING_REQUIRED)
#define OPTIONAL_AT(owner, help)                                                                   \
    SETTING(owner, at, POSITION, 0, 0, 0, help, .flags = SETTING_OPTIONAL)

extern const struct world_verb world_settings_verb, material_verb, level_material_verb,
    pain_type_verb, profile_verb, entity_verb, poses_verb, remove_verb, occluder_verb,
    remove_occluder_verb, opening_verb, remove_opening_verb, teams_verb, relation_verb,
    subscribe_verb, unsubscribe_verb, trail_verb, contact_verb, pain_verb, stance_verb, light_verb,
    remove_light_verb;
