/* Short rays are cast in towards the point from 26 directions, and the one that meets a surface
 * nearest to it shows the way out. Rays treat every shape alike, and need no normals.
 *
 * A solid has an inside. A mesh has only faces, and the back of a face is inside a wall in one
 * level but simply the next room in another, so the point's surroundings decide. */
#include "sim/senses/hearing/origin.h"

#include "sim/geometry/sound/loss.h"

/* 5 cm, and enough more to reach a surface that no ray meets squarely. */
#define AXIS_REACH_M 0.053
#define OBLIQUE_REACH_M 0.056
/* Any plane within those crosses one of the three axes within this. */
#define NEARBY_M 0.1
/* Rays ignore their last 0.1 mm, so they go on past the point to find a surface that it lies on. */
#define OVERSHOOT_M 3e-4
#define CLEARANCE_M 0.002
/* Two faces that turn their backs to each other within this are one wall. */
#define WALL_M 2.0
#define FLOOR_SEARCH_M 100.0

struct origin_search {
    const struct scene *scene;
    const struct ray_filter *filter;
    struct vec3 at;
    ray_hit_array hits;
};

struct way_out {
    struct vec3 direction;
    double distance_m;
    enum hit_side side; /* of the surface, as seen from outside */
};

static bool is_near_surface(const struct origin_search *search)
{
    static const struct vec3 axes[] = {{0, NEARBY_M, 0}, {NEARBY_M, 0, 0}, {0, 0, NEARBY_M}};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (scene_sound_loss_within(search->scene, vec3_add(search->at, axes[i]),
                                    vec3_sub(search->at, axes[i]), search->filter, 0,
                                    &(struct sound_hint){0}) > 0)
            return true;
    return false;
}

/* Leaves in `hits` what takes something from a sound, and gives the first, or NULL. */
static const struct ray_hit *cast(struct origin_search *search, struct vec3 from, struct vec3 to)
{
    scene_ray_hits(search->scene, from, to, search->filter, &search->hits);
    array_keep(&search->hits, hit, hit->sound_loss_db > 0);
    return search->hits.count > 0 ? search->hits.items : NULL;
}

/* False if the point is not inside anything that this direction leads out of. */
static bool try_direction(struct origin_search *search, struct vec3 direction, double reach_m,
                          struct way_out *way)
{
    const struct ray_hit *first = cast(search, vec3_along(search->at, direction, reach_m),
                                       vec3_along(search->at, direction, -OVERSHOOT_M));
    if (!first || first->distance_m == 0)
        return false;
    int counts[HIT_SIDES] = {0};
    array_for(hit, &search->hits)
        counts[hit->side] += hit->side != HIT_SOLID || hit->distance_m + hit->depth_m >= reach_m;
    *way = (struct way_out){direction, greater(0, reach_m - first->distance_m),
                            counts[HIT_SOLID] > 0                  ? HIT_SOLID
                            : counts[HIT_FRONT] > counts[HIT_BACK] ? HIT_FRONT
                                                                   : HIT_BACK};
    return counts[HIT_SOLID] > 0 || counts[HIT_FRONT] != counts[HIT_BACK];
}

/* The nearest for each side. Of equals, a direction along fewer axes wins, and then one upwards. */
static void find_ways_out(struct origin_search *search, struct way_out nearest[HIT_SIDES])
{
    for (int axes = 1; axes <= 3; axes++)
        for (int code = 0; code < 27; code++) {
            int x = code % 3 - 1, z = code / 3 % 3 - 1, y = 1 - code / 9;
            struct way_out way;
            if (x * x + y * y + z * z == axes &&
                try_direction(search, vec3_unit((struct vec3){x, y, z}),
                              axes == 1 ? AXIS_REACH_M : OBLIQUE_REACH_M, &way) &&
                way.distance_m < nearest[way.side].distance_m - 1e-6)
                nearest[way.side] = way;
        }
}

static struct vec3 outside_by(const struct origin_search *search, const struct way_out *way)
{
    return vec3_along(search->at, way->direction, way->distance_m + CLEARANCE_M);
}

static const struct ray_hit *cast_down(struct origin_search *search, struct vec3 from)
{
    return cast(search, from, (struct vec3){from.x, from.y - FLOOR_SEARCH_M, from.z});
}

/* Inside a block that stands on a floor, the block's own bottom lies on that floor. */
static bool has_floor(struct origin_search *search, struct vec3 point)
{
    const struct ray_hit *first = cast_down(search, point);
    bool is_floor = first;
    array_for(hit, &search->hits)
        is_floor &= hit->side != HIT_BACK || hit->distance_m > first->distance_m + CLEARANCE_M;
    return is_floor;
}

static bool leads_up(const struct way_out *way)
{
    return way->direction.y > 0.5;
}

/* Whether the back of a face, where the point is, is no place for a sound to be. */
static bool is_closed_behind(struct origin_search *search, const struct way_out *way)
{
    if (leads_up(way))
        return true;
    struct vec3 behind = vec3_along(search->at, way->direction, -CLEARANCE_M);
    const struct ray_hit *far_face =
        cast(search, behind, vec3_along(behind, way->direction, -WALL_M));
    return (far_face && far_face->side == HIT_BACK) ||
           (!has_floor(search, behind) && has_floor(search, outside_by(search, way)));
}

static struct vec3 choose_origin(struct origin_search *search)
{
    struct way_out ways[HIT_SIDES];
    for (int side = 0; side < HIT_SIDES; side++)
        ways[side] = (struct way_out){.distance_m = INFINITY};
    find_ways_out(search, ways);
    if (isfinite(ways[HIT_SOLID].distance_m))
        return outside_by(search, &ways[HIT_SOLID]);
    if (isfinite(ways[HIT_FRONT].distance_m) && is_closed_behind(search, &ways[HIT_FRONT]))
        return outside_by(search, &ways[HIT_FRONT]);
    /* A face that looks down on nothing is ground that was modelled upside down. */
    if (leads_up(&ways[HIT_BACK]) && !cast_down(search, search->at))
        return outside_by(search, &ways[HIT_BACK]);
    return search->at;
}

struct vec3 sound_origin(const struct scene *scene, struct vec3 at, const struct ray_filter *filter)
{
    struct origin_search search = {scene, filter, at};
    if (!is_near_surface(&search))
        return at;
    struct vec3 origin = choose_origin(&search);
    array_free(&search.hits);
    return origin;
}
