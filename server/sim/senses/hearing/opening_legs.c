#include "sim/senses/hearing/opening_legs.h"

bool leg_is_clear(const struct world *world, struct vec3 from, uint32_t to,
                  struct ray_filter filter, struct sound_hint *hint)
{
    const struct opening *opening = &world->occluders.openings.items[to];
    if (opening->door != 0)
        filter.slots[1] = id_map_find(&world->occluders.slots, opening->door);
    return scene_sound_loss_within(world->scene, from, opening->at, &filter, 0, hint) == 0;
}

static const struct occluder *obstacle_of(const struct world *world, const struct sound_hint *hint)
{
    return &world->occluders.all.items[hint->obstacles[0].slot];
}

static struct ray_filter filter_from(const struct world *world, const struct opening *opening)
{
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.slots[0] = id_map_find(&world->occluders.slots, opening->door);
    return filter;
}

static void forget_rows(struct opening_legs *legs)
{
    array_for(row, &legs->rows)
        array_free(&row->legs);
    legs->rows.count = 0;
}

static void extend_row(struct opening_legs *legs, const struct world *world, uint32_t from,
                       double reach_m)
{
    const struct opening *openings = world->occluders.openings.items;
    struct opening_row *row = &legs->rows.items[from];
    struct ray_filter filter = filter_from(world, &openings[from]);
    struct sound_hint hints[4 * LEG_HINT_STEPS * 4] = {0};
    struct vec3 at = openings[from].at;
    legs->near.count = 0;
    grid_near(&world->occluders.opening_grid, at, reach_m, &legs->near);
    array_for(to, &legs->near) {
        double length_m = vec3_distance(at, openings[*to].at);
        if (length_m < row->reach_m || length_m >= reach_m)
            continue;
        struct sound_hint *hint = &hints[sector_towards(at, openings[*to].at, LEG_HINT_STEPS * 4)];
        bool is_clear = leg_is_clear(world, at, *to, filter, hint);
        if (is_clear || obstacle_of(world, hint)->has_changed)
            array_push(&row->legs,
                       (struct opening_leg){*to, is_clear, world->occluders.edits, length_m});
    }
    row->reach_m = reach_m;
}

struct opening_row *opening_legs_from(struct opening_legs *legs, const struct world *world,
                                      uint32_t from, double reach_m)
{
    if (legs->revision != world->occluders.revision)
        forget_rows(legs);
    legs->revision = world->occluders.revision;
    array_extend(&legs->rows, world->occluders.openings.count);
    /* Doubling keeps a run of ever louder sounds from going through the openings each time. */
    if (reach_m > legs->rows.items[from].reach_m)
        extend_row(legs, world, from, greater(reach_m, 2 * legs->rows.items[from].reach_m));
    return &legs->rows.items[from];
}

bool opening_leg_is_clear(const struct world *world, uint32_t from, struct opening_leg *leg)
{
    const struct opening *opening = &world->occluders.openings.items[from];
    if (leg->edits != world->occluders.edits)
        leg->is_clear = leg_is_clear(world, opening->at, leg->to, filter_from(world, opening),
                                     &(struct sound_hint){0});
    leg->edits = world->occluders.edits;
    return leg->is_clear;
}

struct ear_legs *opening_legs_of_ear(struct opening_legs *legs, const struct world *world,
                                     const struct ear *ear)
{
    uint32_t slot = world_slot(world, ear->listener);
    array_extend(&legs->ears, (size_t)slot + 1);
    if (!legs->ears.items[slot])
        legs->ears.items[slot] = memory_alloc(1, sizeof(struct ear_legs));
    struct ear_legs *known = legs->ears.items[slot];
    if (known->edits != world->occluders.edits || !vec3_equal(known->at, ear->at))
        known->bits.count = 0;
    known->edits = world->occluders.edits;
    known->at = ear->at;
    array_extend(&known->bits, (world->occluders.openings.count / 64 + 1) * 2);
    return known;
}

/* Only what holds for any listener at this place is remembered, since whose occluders a listener
 * ignores can change while they stay as they are. */
bool ear_leg_is_clear(struct ear_legs *known, const struct world *world, const struct ear *ear,
                      uint32_t to)
{
    uint64_t *bits = &known->bits.items[(size_t)to / 64 * 2], bit = UINT64_C(1) << to % 64;
    if (bits[0] & bit)
        return bits[1] & bit;
    struct vec3 end = world->occluders.openings.items[to].at;
    struct sound_hint *hint = &known->hints[sector_towards(ear->at, end, LEG_HINT_STEPS)];
    bool is_clear = leg_is_clear(world, ear->at, to, RAY_FILTER_ALL, hint);
    if (!is_clear && obstacle_of(world, hint)->shape.owner != 0)
        return leg_is_clear(world, ear->at, to, sound_filter(world, NULL, ear->listener), hint);
    bits[0] |= bit;
    bits[1] |= is_clear ? bit : 0;
    return is_clear;
}

void opening_legs_free(struct opening_legs *legs)
{
    forget_rows(legs);
    array_for(known, &legs->ears) {
        if (*known)
            array_free(&(*known)->bits);
        memory_free(*known);
    }
    array_free(&legs->rows);
    array_free(&legs->ears);
    array_free(&legs->near);
}
