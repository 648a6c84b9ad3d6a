#include "sim/summaries/outlook.h"

#include "sim/senses/sight.h"
#include "sim/summaries/outlook_parts.h"
#include "sim/summaries/replication.h"

int64_t outlook_time_us(const struct outlook *outlook)
{
    return outlook->world->time_us;
}

enum coordinates outlook_coordinates(const struct outlook *outlook)
{
    return outlook->world->coordinates;
}

uint32_t outlook_slot_count(const struct outlook *outlook)
{
    return (uint32_t)outlook->world->entities.count;
}

uint32_t outlook_find(const struct outlook *outlook, uint64_t id)
{
    return id_map_find(&outlook->world->entity_slots, id);
}

bool outlook_entity(const struct outlook *outlook, uint32_t slot, struct entity_view *view)
{
    if (slot >= outlook->world->entities.count || !entity_lives(world_entity(outlook->world, slot)))
        return false;
    const struct entity *entity = world_entity(outlook->world, slot);
    *view = (struct entity_view){entity->id,   entity->serial, entity->name,
                                 entity->team, entity->at,     entity->facing};
    return true;
}

bool outlook_observer(const struct outlook *outlook, uint32_t slot, struct observer_view *view)
{
    if (slot >= outlook->minds->count || !outlook->minds->items[slot].settings)
        return false;
    const struct mind *mind = &outlook->minds->items[slot];
    const struct entity *entity = world_entity(outlook->world, slot);
    const struct resolved_profile *profile = world_profile(outlook->world, entity);
    const struct sight_settings *sight = profile_section(profile, &sight_table);
    *view =
        (struct observer_view){.profile = profile->core.name,
                               .replication = profile_section(profile, &replication_table),
                               .detect = mind->settings->detect,
                               .awareness = mind->awareness,
                               .dormant = !world_is_awake(outlook->world, entity),
                               .belief_count = mind->beliefs.count,
                               .eye = entity_eye(entity),
                               .sight_range_m = sight->common.enabled ? sight->range_m : 0,
                               .sight_half_angle_deg = cone_half_angle_deg(sight->half_angle_deg),
                               .obstruct_layers = sight->obstruct_layers};
    return outlook_entity(outlook, slot, &view->entity);
}

void outlook_beliefs(const struct outlook *outlook, uint32_t slot, unsigned states,
                     belief_view_array *beliefs)
{
    beliefs->count = 0;
    if (slot >= outlook->minds->count)
        return;
    const struct mind *mind = &outlook->minds->items[slot];
    for (size_t i = 0; i < mind->beliefs.count; i++) {
        const struct belief *belief = &mind->beliefs.items[i];
        if (!(states & STATE_BIT(belief->state)))
            continue;
        uint32_t target = mind->keys.items[i].target;
        array_push(beliefs,
                   (struct belief_view){
                       .target = belief->target,
                       .team = target == NOBODY ? 0 : world_entity(outlook->world, target)->team,
                       .confidence = mind_confidence(mind, i, outlook->world->time_us),
                       .position = belief->position,
                       .state = belief->state,
                       .threat = belief->threat,
                       .awareness = belief->counted,
                       .hostile = belief_is_hostile(belief),
                       .seen = belief->seen});
    }
}

const uint64_t *outlook_removed(const struct outlook *outlook, size_t *count)
{
    *count = outlook->world->removed_ids.count;
    return outlook->world->removed_ids.items;
}

const struct scene *outlook_scene(const struct outlook *outlook)
{
    return outlook->world->scene;
}

uint32_t outlook_occluder_count(const struct outlook *outlook)
{
    return (uint32_t)outlook->world->occluders.all.count;
}

bool outlook_occluder(const struct outlook *outlook, uint32_t slot, struct occluder_view *view)
{
    const struct world *world = outlook->world;
    if (slot >= world->occluders.all.count || world->occluders.all.items[slot].id == 0)
        return false;
    const struct occluder *occluder = &world->occluders.all.items[slot];
    const struct named_material *named = &world->materials.all.items[occluder->shape.material];
    const struct material *material = &named->material;
    *view = (struct occluder_view){.id = occluder->id,
                                   .name = occluder->name ? occluder->name : "",
                                   .material = occluder->shape.material != 0 ? named->name : "",
                                   .shape = occluder->shape,
                                   .sight = is_set(material->sight_per_m) ? material->sight_per_m
                                                                          : material->sight,
                                   .enabled = occluder->enabled};
    return true;
}

bool outlook_opening(const struct outlook *outlook, size_t index, struct opening_view *view)
{
    if (index >= outlook->world->occluders.openings.count)
        return false;
    const struct opening *opening = &outlook->world->occluders.openings.items[index];
    *view = (struct opening_view){opening->id, opening->door, opening->at};
    return true;
}

bool outlook_sound(const struct outlook *outlook, size_t index, struct sound_view *view)
{
    if (index >= outlook->sounds->recent.count)
        return false;
    *view = outlook->sounds->recent.items[index];
    return true;
}
