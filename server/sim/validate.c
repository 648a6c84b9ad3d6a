/* Checks the invariants that the stages of a simulation rely on one another to keep. It assumes a
 * simulation that is between frames, changes nothing, and takes time in proportion to the entities,
 * beliefs and detections. */
#include "sim/state.h"

/* Each check returns what is wrong, or NULL. */
#define REQUIRE(condition, fault)                                                                  \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fault;                                                                          \
    } while (0)

static bool holds_entity(const struct world *world, uint32_t slot)
{
    return slot < world->entities.count && entity_lives(world_entity(world, slot));
}

static const char *check_entity(const struct world *world, uint32_t slot)
{
    const struct entity *entity = world_entity(world, slot);
    REQUIRE(!entity->removed && !entity->changed, "an entity with a change that was not committed");
    REQUIRE(id_map_find(&world->entity_slots, entity->id) == slot,
            "an entity that its id does not lead to");
    REQUIRE(holds_entity(world, entity->target) &&
                world_entity(world, entity->target)->target == entity->target,
            "an entity that stands for something which is no target");
    array_for(override, &entity->overrides)
        REQUIRE(holds_entity(world, override->target) &&
                    (override == entity->overrides.items || override[-1].target < override->target),
                "a relation that is out of order or about nobody");
    return NULL;
}

static const char *check_channel(const struct sim *sim, const struct mind *mind,
                                 const struct channel *channel)
{
    const struct world *world = &sim->world;
    const struct entity *observer = world_entity(world, mind->slot);
    REQUIRE(channel->runs || channel->detections.count == 0, "a detection by a sense that is off");
    array_for(detection, &channel->detections) {
        REQUIRE(detection == channel->detections.items || detection[-1].target < detection->target,
                "detections out of order");
        REQUIRE(holds_entity(world, detection->target) &&
                    (observer_notices(world, observer, detection->target) ||
                     detection_outlasts_affiliation(world, observer, detection)),
                "a detection of a target that the observer does not notice");
        REQUIRE((detection->strength > 0) == (detection->failure == REASON_NONE) &&
                    detection->strength <= 1,
                "a detection with an impossible strength");
        uint32_t index = mind_find(mind, detection->target);
        REQUIRE(index != NO_INDEX && mind->beliefs.items[index].active,
                "a detection with no active belief");
    }
    return NULL;
}

static bool is_detected(const struct perceiver *perceiver, uint32_t target)
{
    array_for(channel, &perceiver->channels)
        if (channel_detection(channel, target))
            return true;
    return false;
}

static const char *check_belief(const struct sim *sim, const struct mind *mind, size_t index)
{
    const struct world *world = &sim->world;
    const struct belief_key *key = &mind->keys.items[index];
    const struct belief *belief = &mind->beliefs.items[index];
    REQUIRE(index == 0 || key[-1].target < key->target || key->target == NOBODY,
            "beliefs out of order");
    REQUIRE(belief->target == 0 || (holds_entity(world, key->target) &&
                                    world_entity(world, key->target)->id == belief->target),
            "a belief about an entity that is not there");
    REQUIRE(belief->target == 0 ? mind->keys.count - index <= PLACES_MAX : belief->place == 0,
            "an impossible place");
    REQUIRE(belief->state < STATE_EXPIRED, "an expired belief that was kept");
    REQUIRE(belief->start >= 0 && belief->start <= 1 && belief->limit >= 0 && belief->limit <= 1,
            "a confidence outside 0 to 1");
    REQUIRE(key->wake_us >= world->time_us && key->wake_us >= mind->wake_us,
            "a belief whose next change would be missed");
    REQUIRE(belief->active ? is_detected(&sim->senses.perceivers.items[mind->slot], key->target)
                           : belief->rate == 0 && !belief->precise && !belief->seen,
            "a belief that disagrees with its observer's senses");
    return NULL;
}

static const char *check_mind(const struct sim *sim, const struct mind *mind)
{
    REQUIRE(mind->keys.count == mind->beliefs.count, "a belief with no key");
    uint32_t level_counts[COUNT_OF(mind->level_counts)] = {0};
    unsigned highest = AWARENESS_UNAWARE;
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < mind->beliefs.count; i++) {
        unsigned level = mind->beliefs.items[i].counted;
        level_counts[level]++;
        highest = level > highest ? level : highest;
        fault = check_belief(sim, mind, i);
    }
    array_for(channel, &sim->senses.perceivers.items[mind->slot].channels)
        fault = fault ? fault : check_channel(sim, mind, channel);
    REQUIRE(!fault, fault);
    REQUIRE(memcmp(level_counts, mind->level_counts, sizeof level_counts) == 0 &&
                mind->awareness == highest,
            "an awareness that does not follow from the beliefs");
    return NULL;
}

const char *sim_validate(const struct sim *sim)
{
    const struct world *world = &sim->world;
    size_t entities = 0, observers = 0;
    for (uint32_t slot = 0; slot < world->entities.count; slot++) {
        const struct entity *entity = world_entity(world, slot);
        const struct mind *mind = slot < sim->minds.count ? &sim->minds.items[slot] : NULL;
        bool has_mind = mind && mind->settings;
        REQUIRE(entity_observes(entity) == has_mind, "an observer with no mind, or the reverse");
        const char *fault = entity->id != 0 ? check_entity(world, slot) : NULL;
        fault = !fault && has_mind ? check_mind(sim, mind) : fault;
        REQUIRE(!fault, fault);
        entities += entity->id != 0;
        observers += has_mind;
    }
    REQUIRE(entities == world->entity_slots.count && observers == world->observers.count &&
                observers == sim->order.count,
            "a list of entities or observers that is out of date");
    return NULL;
}
