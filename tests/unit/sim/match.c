#include "unit/sim/match.h"

#define FIELD_M 30.0

enum {
    WALLS = 12,
    SENTRIES = 100
};

unsigned pick(uint64_t *random, unsigned count)
{
    *random += 0x9e3779b97f4a7c15U;
    return (unsigned)(id_mix(*random) % count);
}

double between(uint64_t *random, double least, double most)
{
    return least + (most - least) * pick(random, 1000001) / 1e6;
}

/* The numbers for one item, drawn beforehand: C does not fix the order of a call's arguments. */
struct dice {
    unsigned a, b, few;
    double x, z, unit;
};

static struct dice roll(struct sim_match *match)
{
    struct dice dice;
    dice.a = 1 + pick(&match->random, MATCH_ENTITIES);
    dice.b = 1 + pick(&match->random, MATCH_ENTITIES);
    dice.few = pick(&match->random, 60);
    dice.x = between(&match->random, -FIELD_M, FIELD_M);
    dice.z = between(&match->random, -FIELD_M, FIELD_M);
    dice.unit = between(&match->random, 0, 1);
    return dice;
}

static const char *const profiles[] = {"guard", "hound", "camera", "sleeper", ""};

static void spawn(struct sim_match *match, struct sim_stage *stage, unsigned id)
{
    struct dice dice = roll(match);
    match->walkers[id].alive = true;
    match->walkers[id].x = dice.x;
    match->walkers[id].z = dice.z;
    give(stage, "entity id=%u team=%u squad=%u profile=%s at=%.3f,0,%.3f", id, dice.few % 6,
         dice.a % 4, profiles[dice.b % 5], dice.x, dice.z);
    if (dice.few % 5 == 0)
        give(stage, "entity id=%u passive_db=70 emits.scent.blood.radius_m=4", id);
    if (dice.few % 7 == 0)
        give(stage, "entity id=%u points=@0.5,1,0.5,-1,0.2,0 emits.scent.box_m=6,2,1 radius_m=1",
             id);
}

static void set_up(struct sim_match *match, struct sim_stage *stage)
{
    double interval_s = match->flags & MATCH_EVERY_FRAME ? 0 : 0.12;
    give(stage,
         "profile name=hound extends=guard senses.scent.radius_m=3 senses.scent.interval_s=%g "
         "sight.peripheral_half_angle_deg=110 sight.peripheral_range_m=6",
         interval_s);
    give(stage,
         "profile name=guard sight.range_m=18 sight.interval_s=%g hearing.interval_s=%g "
         "belief.min_lost_s=1 belief.lost_half_life_s=0.7 belief.remembered_half_life_s=1 "
         "sensors.near.radius_m=8 sensors.near.output=targets sensors.near.line_of_sight=1",
         interval_s, interval_s);
    give(stage, "profile name=camera extends=guard affiliation=ally,enemy sight.half_angle_deg=20 "
                "sight.vertical_half_angle_deg=8 hearing.box_m=30,4,10");
    give(stage, "profile name=sleeper extends=hound on_demand=1");
    give(stage, "material name=smoke sight_per_m=0.7");
    give(stage, "pain_type name=flash effects.sight=1 effects.scent=0.5 fade_per_s=0.8");
    give(stage, "occluder id=99 material=smoke sphere.center=5,1,5 sphere.radius_m=4");
    for (unsigned wall = 1; wall <= WALLS; wall++) {
        struct dice dice = roll(match);
        give(stage,
             "occluder id=%u box.center=%.3f,1,%.3f box.size=14,%.3f,0.3 box.rotation=0,%.3f,0,1",
             wall, dice.x, dice.z, 1 + 4 * dice.unit, dice.few / 30.0 - 1);
        give(stage, "opening id=%u at=%.3f,1.6,%.3f door=%u", wall, dice.z, dice.x,
             wall % 2 ? wall : 0);
    }
    for (unsigned id = 1; id <= MATCH_ENTITIES; id++)
        spawn(match, stage, id);
    for (unsigned i = 1; match->flags & MATCH_SENTRIES && i <= SENTRIES; i++) {
        struct dice dice = roll(match);
        give(stage, "entity id=%u team=1 squad=%u profile=guard at=%.3f,0,%.3f", MATCH_ENTITIES + i,
             dice.a % 8, dice.x, dice.z);
    }
    if (match->flags & MATCH_BUDGET)
        give(stage, "world ray_budget=60");
}

static void set_up_stealth(struct sim_stage *stage)
{
    give(stage, "world ambient_light=0.4");
    give(stage, "light id=99 facing=1,-1,0 intensity=0.2");
    give(stage, "profile name=guard sight.hold_s=0.3 sight.max_step_m=0.3 sight.see_through_m=5 "
                "hearing.cap=0.3 belief.place_radius_m=3 alert.half_life_s=1");
    give(stage, "profile name=hound sight.detect_at_m=2,15 sight.detect_after_s=0.2,1 "
                "sight.motion_gain=1 sight.spread=1 sight.dark_vision=0.5 senses.scent.cap=0.4");
}

static void change_stealth(struct sim_match *match, struct sim_stage *stage, struct dice dice)
{
    static const char *const edits[] = {"stance=prone",    "stance=crouched", "stance=low",
                                        "look=0,0,1",      "look=",           "eye=0.5,1.5,0.5",
                                        "size_m=9,3,4",    "size_m=",         "down=1",
                                        "down=0",          "clue=0.7",        "clue=0",
                                        "disguise_team=1", "disguise_team=2", "disguise_team=",
                                        "zones.scent=99",  "zones.hearing=99"};
    switch (pick(&match->random, 10)) {
    case 0:
        give(stage, "light id=%u at=%.3f,2,%.3f range_m=%u owner=%u", 1 + dice.a % 9, dice.x,
             dice.z, 1 + dice.few, dice.b);
        break;
    case 1:
        give(stage, dice.few % 2 ? "remove_light id=%u" : "poll_sensor observer=%u key=near",
             1 + dice.a % 9);
        break;
    case 2:
        give(stage, "stance name=low points=%.3f radius_m=0.6", dice.unit);
        give(stage, "entity id=%u rides=%u", dice.a, dice.b);
        give(stage, "occluder id=%u owner=%u", 1 + dice.few % WALLS, dice.b);
        break;
    default:
        give(stage, "entity id=%u %s", dice.a, edits[dice.few % COUNT_OF(edits)]);
    }
}

static void walk(struct sim_match *match, struct sim_stage *stage)
{
    uint64_t *ids = arena_alloc(&stage->arena, MATCH_ENTITIES, sizeof *ids);
    struct vec3 *at = arena_alloc(&stage->arena, MATCH_ENTITIES, sizeof *at);
    struct vec3 *facing = arena_alloc(&stage->arena, MATCH_ENTITIES, sizeof *facing);
    size_t count = 0;
    for (unsigned id = 1; id <= MATCH_ENTITIES; id++) {
        __typeof__(match->walkers[0]) *walker = &match->walkers[id];
        if (!walker->alive)
            continue;
        walker->heading_x =
            clamp(walker->heading_x + between(&match->random, -1, 1) - walker->x / 200, -5, 5);
        walker->heading_z =
            clamp(walker->heading_z + between(&match->random, -1, 1) - walker->z / 200, -5, 5);
        walker->x += walker->heading_x / MATCH_HZ;
        walker->z += walker->heading_z / MATCH_HZ;
        ids[count] = id;
        at[count] = (struct vec3){walker->x, 0, walker->z};
        facing[count++] = (struct vec3){walker->heading_x, -0.1, walker->heading_z};
    }
    array_push(&stage->items,
               (struct item){"poses", .poses = {count, ids, (double *)at, (double *)facing}});
}

static void change_the_world(struct sim_match *match, struct sim_stage *stage, struct dice dice)
{
    static const char *const relations[] = {"ally", "enemy", "neutral", "default"};
    unsigned a = dice.a, b = dice.b, few = dice.few;
    switch (pick(&match->random, 14)) {
    case 0:
        give(stage, "remove id=%u", a);
        match->walkers[a].alive = false;
        if (few % 2)
            spawn(match, stage, a);
        break;
    case 1:
        spawn(match, stage, a);
        break;
    case 2:
        give(stage, "entity id=%u team=%u", a, few % 6);
        break;
    case 3:
        give(stage, "entity id=%u profile=%s dormant=%d", a, profiles[few % 5], b % 4 == 0);
        break;
    case 4:
        give(stage, "entity id=%u represents=%u", a, few % 2 ? b : 0);
        break;
    case 5:
        give(stage, "entity id=%u tags=%s visibility=%.3f", a, few % 3 ? "player" : "corpse",
             dice.unit);
        break;
    case 6:
        give(stage, "entity id=%u emits.%s.enabled=%u", a,
             (const char *[]){"sight", "hearing", "touch", "scent.blood"}[b % 4], few % 3 != 0);
        break;
    case 7:
        give(stage, "teams team=%u other=%u relation=%s mutual=%u", a % 6, b % 6,
             relations[few % 4], few / 30);
        break;
    case 8:
        give(stage, "relation observer=%u target=%u relation=%s visibility=%.3f", a, b,
             relations[few % 4], 2 * dice.unit);
        break;
    case 9:
        give(stage, "occluder id=%u enabled=%d owner=%u", 1 + a % WALLS, few % 3 != 0,
             few % 4 ? 0 : b);
        break;
    case 10:
        give(stage, "occluder id=%u box.center=%.3f,1,%.3f", 1 + a % 4, dice.x, dice.z);
        break;
    case 11:
        give(stage, "profile name=%s %s.enabled=%d belief.detect=%.3f", profiles[a % 4],
             (const char *[]){"sight", "hearing", "touch"}[b % 3], few % 5 != 0,
             0.25 + 0.3 * dice.unit);
        break;
    case 12:
        give(stage, "contact entity=%u other=%u touching=%u", 1 + a % 6, 1 + b % 6, few % 2);
        break;
    default:
        give(stage, "trail owner=%u sense=scent radius_m=5 strength=%.3f duration_s=2", a,
             dice.unit);
    }
}

static void act(struct sim_match *match, struct sim_stage *stage, struct dice dice)
{
    unsigned a = dice.a, b = dice.b, few = dice.few;
    switch (pick(&match->random, 9)) {
    case 0:
        give(stage, "sound source=%u loudness_db=%u tags=%s", a, 60 + few,
             b % 3 ? "step" : "alarm");
        break;
    case 1:
        give(stage, "sound at=%.3f,1,%.3f loudness_db=%u", dice.x, dice.z, 50 + few);
        break;
    case 2:
        give(stage, "damage victim=%u source=%u amount=%u", a, b, few);
        break;
    case 3:
        give(stage, "pain id=%u name=flash level=%.3f", a, dice.unit);
        break;
    case 4:
        give(stage, "pulse source=%u sense=scent.blood radius_m=%u", a, few / 3);
        break;
    case 5:
        give(stage, "confidence observer=%u target=%u value=%.3f", a, b, dice.unit);
        break;
    case 6:
        give(stage, "evidence observer=%u target=%u tag=t%u %s=%.3f duration_s=%.1f", 1 + a % 8,
             1 + b % 8, few % 2, few % 3 ? "floor" : "ceiling", dice.unit, few / 20.0);
        break;
    case 7:
        give(stage, "forget observer=%u target=%u", a, b);
        break;
    default:
        give(stage, "report observer=%u target=%u sense=scent phase=%s strength=%.3f", 1 + a % 12,
             1 + b % 4, phase_names[few % 3], dice.unit);
    }
}

static void change_subscriptions(struct sim_stage *stage, struct dice dice)
{
    static const char *const filters[] = {
        "min_strength=0.3",  "senses=sight,scent affiliation=enemy",
        "tag=player",        "phases=active kinds=sense",
        "observers=1,2,3,4", "kinds=state,threat min_threat=medium"};
    if (dice.few % 3 == 0)
        give(stage, "unsubscribe id=%u", 1 + dice.a % 2);
    else
        give(stage, "subscribe id=%u %s", 1 + dice.a % 2, filters[dice.b % COUNT_OF(filters)]);
}

static bool meets_a_correction(const struct item *item)
{
    static const char *const fields[] = {"points", "touch.enabled"};
    bool meets =
        strcmp(item->verb, "sound") == 0 || (strcmp(item->verb, "occluder") == 0 &&
                                             field_find(item->fields, item->field_count, "owner"));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        meets |= field_find(item->fields, item->field_count, fields[i]) != NULL;
    return meets;
}

/* No squad reports, touch, points off the axis or owned occluders, and sounds start well above the
 * walls. With no leak, a belief that was tracked cannot fade while it still has contact. */
static void avoid_corrections(struct sim_match *match, struct sim_stage *stage)
{
    array_keep(&stage->items, item, !meets_a_correction(item));
    for (size_t i = 0, count = stage->items.count; i < count; i++) {
        struct item item = stage->items.items[i];
        if (field_find(item.fields, item.field_count, "passive_db"))
            give(stage, "entity id=%u eye_height_m=6", (unsigned)item_id(&item));
    }
    struct dice dice = roll(match);
    give(stage, "sound source=%u at=%.3f,6,%.3f loudness_db=%u", dice.a % 2 * dice.b, dice.x,
         dice.z, 40 + dice.few);
    if (match->frame == 0)
        give(stage, "profile name=guard squad.range_m=0 touch.enabled=0 belief.leak_per_s=0");
}

void match_step(struct sim_match *match, struct sim_stage *stage)
{
    if (match->frame == 0)
        set_up(match, stage);
    if (match->frame == 0 && match->flags & MATCH_STEALTH)
        set_up_stealth(stage);
    if (match->flags & MATCH_STEALTH)
        change_stealth(match, stage, roll(match));
    walk(match, stage);
    for (unsigned changes = pick(&match->random, 3); changes > 0; changes--)
        change_the_world(match, stage, roll(match));
    for (unsigned acts = pick(&match->random, 3); acts > 0; acts--)
        act(match, stage, roll(match));
    if (match->flags & MATCH_SUBSCRIPTIONS && pick(&match->random, 8) == 0)
        change_subscriptions(stage, roll(match));
    if (match->flags & MATCH_UNCORRECTED)
        avoid_corrections(match, stage);
    try_step(stage, (double)match->frame++ / MATCH_HZ);
}

void match_end(struct sim_match *match, struct sim_stage *stage)
{
    for (unsigned id = 1; id <= MATCH_ENTITIES; id++)
        give(stage, "remove id=%u", id);
    try_step(stage, (double)match->frame++ / MATCH_HZ);
}
