#include "sim/world/relations.h"

#include "sim/world/world.h"

static const char *const choices[] = {"ally", "enemy", "neutral", "default", NULL};

enum relation team_relation(const struct world *world, uint32_t team, uint32_t other)
{
    if (world->relations.teams.count > 0) {
        uint32_t relation = id_map_find(&world->relations.teams, team_pair(team, other));
        if (relation != NO_INDEX)
            return (enum relation)relation;
    }
    if (team == 0 || other == 0)
        return RELATION_NEUTRAL;
    return team == other ? RELATION_ALLY : RELATION_ENEMY;
}

static size_t override_place(const struct entity *observer, uint32_t target)
{
    size_t low = 0, high = observer->overrides.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (observer->overrides.items[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct pair_override *override_of(const struct entity *observer, uint32_t target)
{
    size_t at = override_place(observer, target);
    bool found = at < observer->overrides.count && observer->overrides.items[at].target == target;
    return found ? &observer->overrides.items[at] : NULL;
}

static uint32_t apparent_team(const struct world *world, const struct entity *observer,
                              uint32_t target)
{
    const struct entity *entity = world_entity(world, target);
    const struct impression *impression =
        impression_find(&world->impressions, world_slot(world, observer), target);
    return !impression         ? entity_shown_team(entity)
           : impression->knows ? entity->team
                               : impression->team;
}

bool relation_is_assumed(const struct world *world, const struct entity *observer, uint32_t target)
{
    const struct entity *entity = world_entity(world, target);
    return entity->may_mislead && apparent_team(world, observer, target) != entity->team;
}

enum relation relation_of(const struct world *world, const struct entity *observer, uint32_t target)
{
    if (target == NOBODY)
        return RELATION_ENEMY;
    const struct pair_override *override = override_of(observer, target);
    if (override && override->relation != RELATION_BY_TEAM)
        return (enum relation) override->relation;
    const struct entity *entity = world_entity(world, target);
    if (entity->noticeable && observer->profile != NO_INDEX &&
        tags_meet(entity->tags, world_profile(world, observer)->core.notice_tags))
        return RELATION_ENEMY;
    return team_relation(world, observer->team,
                         entity->may_mislead ? apparent_team(world, observer, target)
                                             : entity->team);
}

static inline bool is_heeded(const struct world *world, const struct entity *observer,
                             uint32_t target, bool as_clue)
{
    if (target == NOBODY)
        return true;
    const struct entity *entity = world_entity(world, target);
    if (target == observer->target || entity->target != target)
        return false;
    return (as_clue && entity->may_mislead && entity->clue.value > 0) ||
           world_profile(world, observer)->core.affiliation >>
                   relation_of(world, observer, target) &
               1;
}

bool passes_affiliation(const struct world *world, const struct entity *observer, uint32_t target)
{
    return is_heeded(world, observer, target, false);
}

bool observer_notices(const struct world *world, const struct entity *observer, uint32_t target)
{
    return is_heeded(world, observer, target, true);
}

struct teams_settings {
    uint32_t team, other, relation;
    bool mutual;
};

static const struct setting teams_rows[] = {
    SETTING(struct teams_settings, team, INTEGER, 0, 0, TEAM_MAX, "The team that judges.",
            .flags = SETTING_REQUIRED),
    SETTING(struct teams_settings, other, INTEGER, 0, 0, TEAM_MAX, "The team that is judged.",
            .flags = SETTING_REQUIRED),
    SETTING(struct teams_settings, relation, CHOICE, RELATION_BY_TEAM, 0, 0,
            "What the other is to it; default ends the override.", .choices = choices,
            .flags = SETTING_REQUIRED),
    SETTING(struct teams_settings, mutual, BOOL, true, 0, 1, "Whether it holds both ways."),
};

static const struct settings_table teams_table =
    SETTINGS_TABLE("", struct teams_settings, teams_rows);

static bool apply_teams(struct world *world, const struct item *item, struct error *error)
{
    struct id_map *teams = &world->relations.teams;
    struct teams_settings settings;
    if (!world_read(world, &teams_verb.schema, item, &settings, error))
        return false;
    uint64_t pairs[] = {team_pair(settings.team, settings.other),
                        team_pair(settings.other, settings.team)};
    bool ends = settings.relation == RELATION_BY_TEAM;
    size_t count = settings.mutual && settings.team != settings.other ? 2 : 1, added = 0;
    for (size_t i = 0; i < count; i++)
        added += !ends && id_map_find(teams, pairs[i]) == NO_INDEX;
    if (added > 0 &&
        !within_limit(teams->count + added - 1, world->limits.overrides, "overrides", error))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (ends)
            id_map_remove(teams, pairs[i]);
        else
            id_map_put(teams, pairs[i], settings.relation);
    }
    world->relations.teams_changed = world->relations_changed = true;
    return true;
}

const struct world_verb teams_verb = {{"teams",
                                       "Overrides the relation between two teams.",
                                       {&teams_table},
                                       VERB_SETS("team", "other", "mutual")},
                                      STAGE_CHANGE,
                                      apply_teams};

struct pair_settings {
    uint64_t observer, target;
    struct pair_override override;
};

static const struct setting pair_rows[] = {
    REQUIRED_ID(struct pair_settings, observer, "The entity that judges."),
    REQUIRED_ID(struct pair_settings, target, "The entity that is judged."),
    SETTING_AS("relation", struct pair_settings, override.relation, CHOICE, RELATION_BY_TEAM, 0, 0,
               "What the target is to it; default leaves that to teams and tags.",
               .choices = choices),
    SETTING_AS("visibility", struct pair_settings, override.visibility, NUMBER, 1, 0,
               VISIBILITY_MAX, "Multiplies the target's visibility, for this observer alone."),
};

static const struct settings_table pair_table = SETTINGS_TABLE("", struct pair_settings, pair_rows);

static bool apply_relation(struct world *world, const struct item *item, struct error *error)
{
    const struct schema *schema = &relation_verb.schema;
    struct pair_settings settings;
    struct entity *observer, *target;
    if (!world_read(world, schema, item, &settings, error) ||
        !world_find(world, "observer", settings.observer, &observer, error) ||
        !world_find(world, "target", settings.target, &target, error))
        return false;
    uint32_t slot = settings.override.target = world_slot(world, target);
    const struct pair_override *old = override_of(observer, slot);
    if (old) {
        settings.override = *old;
        settings_apply(schema, item->fields, item->field_count, world->coordinates, &settings,
                       error);
    }
    bool stays =
        settings.override.relation != RELATION_BY_TEAM || settings.override.visibility != 1;
    if (stays && !old &&
        !within_limit(world->relations.pair_count, world->limits.overrides, "overrides", error))
        return false;
    size_t at = override_place(observer, slot);
    if (old) {
        array_remove(&observer->overrides, at);
        world->relations.pair_count--;
    }
    if (stays) {
        *array_insert(&observer->overrides, at) = settings.override;
        world->relations.pair_count++;
    }
    world_mark_dirty(world, observer);
    return true;
}

const struct world_verb relation_verb = {{"relation",
                                          "Overrides what one observer makes of one target.",
                                          {&pair_table},
                                          VERB_SETS("observer", "target")},
                                         STAGE_CHANGE,
                                         apply_relation};

void relations_drop_removed(struct world *world)
{
    if (world->relations.pair_count == 0)
        return;
    world->relations.pair_count = 0;
    array_for(entity, &world->entities) {
        array_keep(&entity->overrides, override, !world_entity(world, override->target)->removed);
        world->relations.pair_count += entity->removed ? 0 : entity->overrides.count;
    }
}

void relations_free(struct relations *relations)
{
    id_map_free(&relations->teams);
}
