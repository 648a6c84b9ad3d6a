#include "engine/inspect/fan.h"

#include "base/json_writer.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
/* A ray is drawn up to where less than this share of it passes. */
#define FAINTEST_SHARE 0.02

static double clear_distance_m(const ray_hit_array *ray_hits, double range_m)
{
    double share = 1;
    for (size_t i = 0; i < ray_hits->count; i++) {
        share *= ray_hits->items[i].sight;
        if (share < FAINTEST_SHARE)
            return ray_hits->items[i].distance_m;
    }
    return range_m;
}

void fan_write(const struct world_view *world_view, const struct observer_view *observer,
               size_t ray_count, byte_array *json)
{
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.layers = observer->obstruct_layers;
    filter.owners[0] = observer->entity.id;
    double heading = atan2(observer->entity.look.z, observer->entity.look.x);
    double half = observer->sight_half_angle_deg * RADIANS_PER_DEGREE;
    double range_m = observer->sight_range_m;
    ray_hit_array ray_hits = {0};

    write_open(json, "fan", '[');
    for (size_t i = 0; i < ray_count; i++) {
        double angle = heading - half + 2 * half * (double)i / (double)(ray_count - 1);
        struct vec3 direction = {cos(angle), 0, sin(angle)};
        scene_ray_hits(world_view_scene(world_view), observer->eye,
                       vec3_along(observer->eye, direction, range_m), &filter, &ray_hits);
        struct vec3 end =
            vec3_along(observer->eye, direction, clear_distance_m(&ray_hits, range_m));
        write_number(json, NULL, end.x, 2);
        write_number(json, NULL, end.z, 2);
    }
    write_close(json, ']');
    array_free(&ray_hits);
}
