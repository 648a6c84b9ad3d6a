/* Wherever a line passes through an obstacle narrower than twice the spread, one of its edges is
 * within the spread of that line. So lines that far to the left, the right, above and below are
 * tried. The steps out to such a line and back pay for what they cross too, or a sound made beside
 * a wall would start on its other side. */
#include "sim/senses/hearing/spread.h"

#include "sim/world/passages.h"

struct detour {
    const struct world *world;
    struct ray_filter filter;
    struct sound_hint hint;
};

/* INFINITY if it is over the limit. */
static double detour_loss_db(struct detour *detour, const struct vec3 points[4], double limit_db)
{
    /* The long leg is by far the likeliest to be blocked. */
    static const int legs[] = {1, 0, 2};
    double loss_db = 0;
    for (size_t i = 0; i < COUNT_OF(legs) && loss_db <= limit_db; i++) {
        struct vec3 from = points[legs[i]], to = points[legs[i] + 1];
        loss_db += scene_sound_loss_within(detour->world->scene, from,
                                           legs[i] == 2 ? to : passage_overshoot(from, to),
                                           &detour->filter, limit_db - loss_db, &detour->hint);
    }
    return loss_db;
}

void spread_improve(const struct world *world, const struct sound *sound, const struct ear *ear,
                    struct sound_hint hint, struct route *route)
{
    struct vec3 run = vec3_sub(ear->at, sound->origin);
    double length_m = vec3_distance(sound->at, ear->at);
    double clear_db = sound_level_db(sound, length_m, BEND_LOSS_DB);
    if (clear_db <= route_level_to_beat(route, ear) || vec3_largest(run) == 0)
        return;
    struct vec3 across = run.x == 0 && run.z == 0 ? (struct vec3){1, 0, 0}
                                                  : vec3_unit((struct vec3){run.z, 0, -run.x});
    const struct vec3 sides[] = {across, vec3_cross(vec3_unit(run), across)};
    struct detour detour = {world, sound_filter(world, sound->source, ear->listener), hint};
    for (int i = 0; i < 4; i++) {
        struct vec3 step = vec3_scale(sides[i / 2], i % 2 ? -ear->spread_m : ear->spread_m);
        const struct vec3 points[] = {sound->origin, vec3_add(sound->origin, step),
                                      vec3_add(ear->at, step), ear->at};
        double limit_db = clear_db - route_level_to_beat(route, ear);
        double loss_db = limit_db > 0 ? detour_loss_db(&detour, points, limit_db) : INFINITY;
        if (loss_db >= limit_db)
            continue;
        route_replace(route, ROUTE_SPREAD, sound, length_m, BEND_LOSS_DB + loss_db);
        array_push(&route->corners, (struct route_corner){points[1], BEND_LOSS_DB});
        array_push(&route->corners, (struct route_corner){points[2]});
    }
}
