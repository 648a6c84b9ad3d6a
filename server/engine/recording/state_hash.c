#include "engine/recording/state_hash.h"

#include "base/id_map.h"

enum {
    FRAMES_FOR_ALL = 16
};

static uint64_t mix_number(uint64_t hash, double number)
{
    uint64_t bits = 0;
    if (!isnan(number)) /* whose sign differs between CPUs */
        memcpy(&bits, &number, sizeof bits);
    return id_mix(hash + bits);
}

static uint64_t mix_vector(uint64_t hash, struct vec3 vector)
{
    return mix_number(mix_number(mix_number(hash, vector.x), vector.y), vector.z);
}

static uint64_t belief_hash(uint64_t observer, const struct belief_view *belief)
{
    uint64_t hash = id_mix(id_mix(observer) + belief->target);
    hash = id_mix(hash + (belief->state << 8 | belief->threat << 1 | belief->seen));
    return mix_vector(mix_number(hash, belief->confidence), belief->position);
}

uint64_t state_hash(const struct sim *sim, uint64_t frame_index, belief_view_array *scratch)
{
    const struct world_view *world_view = sim_world_view(sim);
    uint32_t slots = world_view_slot_count(world_view);
    uint64_t sum = 0; /* a sum, so that the order of storage is free to change */
    for (uint32_t slot = 0; slot < slots; slot++) {
        struct entity_view entity;
        struct observer_view observer;
        if (!world_view_entity(world_view, slot, &entity) ||
            (id_mix(entity.id) + frame_index) % FRAMES_FOR_ALL != 0)
            continue;
        sum += mix_vector(mix_vector(id_mix(entity.id), entity.at), entity.facing);
        if (!world_view_observer(world_view, slot, &observer))
            continue;
        world_view_beliefs(world_view, slot, EVERY_STATE, scratch);
        array_for(belief, scratch)
            sum += belief_hash(entity.id, belief);
    }
    return sum;
}
