/* Turns a sight test into facts and words. It decides nothing. */
#include "base/exact_math.h"
#include "sim/senses/sight_tuning.h"

struct blocker {
    const char *name; /* or NULL */
    double distance_m;
};

/* Of the things that pass the least sight, the nearest. */
static struct blocker find_blocker(const struct sense_context *context,
                                   const struct entity *emitter, struct vec3 point,
                                   struct arena *arena)
{
    const struct sight_settings *sight = context->settings;
    struct ray_filter filter =
        sight_filter(context->world, context->observer, emitter, sight->obstruct_layers);
    ray_hit_array ray_hits = {0};
    scene_ray_hits(context->world->scene, context->eye, point, &filter, &ray_hits);
    struct blocker blocker = {0};
    double least = 1;
    array_for(ray_hit, &ray_hits) {
        if (ray_hit->sight < least) {
            least = ray_hit->sight;
            blocker =
                (struct blocker){ray_hit_name(context->world, ray_hit, arena), ray_hit->distance_m};
        }
    }
    array_free(&ray_hits);
    return blocker;
}

static void note_blocker(struct fact *facts, struct blocker blocker)
{
    if (!blocker.name)
        return;
    facts_text(facts, "blocker", "%s", blocker.name);
    facts_number(facts, "blocker_distance_m", blocker.distance_m);
}

static struct blocker explain_point(const struct sense_context *context,
                                    const struct entity *emitter, const struct sight_point *point,
                                    struct fact *facts)
{
    bool counts = point->reason == REASON_TOO_FAINT; /* as far as a single point can get */
    facts_position(facts, "position", context->world, point->at);
    facts_number(facts, "distance_m", point->distance_m);
    facts_number(facts, "angle_deg", exact_acos_deg(point->cosine));
    if (!counts)
        facts_text(facts, "reason", "%s", reason_names[point->reason]);
    if (point->weight != 1)
        facts_number(facts, "peripheral_strength", point->weight);
    facts_number(facts, "share", point->transmittance);
    if (counts && world_has_shadows(context->world))
        facts_number(facts, "light", point->light);
    if (point->is_buried)
        facts_bool(facts, "through_wall", true);
    facts_number(facts, "value", point->value);
    struct blocker blocker = {0};
    if (point->reason >= REASON_OCCLUDED && point->transmittance < 1)
        blocker = find_blocker(context, emitter, point->at, facts->arena);
    note_blocker(facts, blocker);
    return blocker;
}

static const char *verdict(const struct sense_context *context, const struct sight_test *test,
                           const struct sight_point *best, struct blocker blocker,
                           const struct sense_sample *sample, struct arena *arena)
{
    const struct sight_settings *sight = context->settings;
    const char *factors = arena_format(
        arena, "%.3g from distance, angle%s and cover x visibility %.3g x pain %.3g%s%s%s",
        test->mean, best->light < 1 ? arena_format(arena, ", light of %.2g", best->light) : "",
        test->visibility, context->pain, blocker.name ? ", through \"" : "",
        blocker.name ? blocker.name : "", blocker.name ? "\"" : "");
    switch (sample->reason) {
    case REASON_NONE:
        return arena_format(arena, "seen at strength %.2f: %s", sample->strength, factors);
    case REASON_TOO_FAINT:
        return arena_format(arena, "too faint, under min_strength %g: %s", sight->min_strength,
                            factors);
    case REASON_OCCLUDED:
        if (best->is_buried)
            return "all that shows of it sticks through a wall";
        return arena_format(arena, "blocked by \"%s\" at %.2f m", blocker.name ? blocker.name : "",
                            blocker.distance_m);
    case REASON_OUT_OF_VIEW:
        return sight->vertical_half_angle_deg > 0
                   ? arena_format(arena, "out of view, which is cut %g° above and below",
                                  sight->vertical_half_angle_deg)
                   : "out of view";
    default:
        return best->distance_m < sight->near_clip_m
                   ? arena_format(arena, "inside the near clip of %g m", sight->near_clip_m)
                   : "out of range";
    }
}

/* Adds how fast confidence rises, if that is not just gain x strength. Returns words for it. */
static const char *explain_pace(const struct sight_settings *sight, const struct entity *emitter,
                                const struct sight_test *test, struct fact *why)
{
    const char *text = "";
    if (sight->detect_at_m.count > 0) {
        double time_s = sight_detection_time_s(sight, test->distance_m);
        facts_number(why, "detect_after_s", time_s);
        text = arena_format(why->arena, "; at strength 1 it detects in %.2f s", time_s);
    }
    if (sight->motion_gain == 0 || emitter->motion.speed_mps == 0)
        return text;
    facts_number(why, "speed_mps", emitter->motion.speed_mps);
    return arena_format(why->arena, "%s; sooner at %.1f m/s", text, emitter->motion.speed_mps);
}

void sight_explain(struct sense_context *context, const struct entity *emitter, bool active,
                   const struct sight_test *test, const struct sense_sample *sample,
                   struct fact *why)
{
    const struct sight_settings *sight = context->settings;
    if (test->count == 0) {
        facts_text(why, "text", "its layers (%u) are not among detect_layers (%u)", emitter->layers,
                   sight->detect_layers);
        return;
    }
    const struct sight_point *best = &test->points[0];
    struct blocker blocker = {0};
    size_t alike = 0;
    struct fact *points = facts_list(why, "points");
    for (const struct sight_point *point = best; point < test->points + test->count; point++) {
        struct blocker own = explain_point(context, emitter, point, facts_map(points, NULL));
        alike = point->reason > best->reason ? 1 : alike + (point->reason == best->reason);
        if (point == best || point->reason > best->reason ||
            (point->reason == best->reason && point->cosine > best->cosine)) {
            best = point;
            blocker = own;
        }
    }
    double range_m = sight->limits[active].range_m, angle_deg = exact_acos_deg(best->cosine);
    double half_angle_deg = lesser(180, cone_half_angle_deg(sight->half_angle_deg) +
                                            (active ? sight->hysteresis_angle_deg : 0));
    bool widened =
        active && (range_m > sight->limits[0].range_m || sight->hysteresis_angle_deg > 0);
    facts_bool(why, "hysteresis", widened);
    note_blocker(why, blocker);
    facts_position(why, "eye", context->world, context->eye);
    facts_number(why, "distance_m", best->distance_m);
    facts_number(why, "range_m", range_m);
    facts_number(why, "angle_deg", angle_deg);
    facts_number(why, "half_angle_deg", half_angle_deg);
    facts_bool(why, "close", test->close);
    facts_number(why, "mean_value", test->mean);
    facts_number(why, "visibility", test->visibility);
    facts_number(why, "min_strength", sight->min_strength);
    facts_text(why, "text", "%s (%zu of %zu points; %.1f m of %g m, %.0f° of %g°%s)%s",
               verdict(context, test, best, blocker, sample, why->arena), alike, test->count,
               best->distance_m, range_m, angle_deg, half_angle_deg,
               widened ? ", widened by hysteresis while it is seen" : "",
               sample->strength > 0 ? explain_pace(sight, emitter, test, why) : "");
}
