#include "sim/senses/hearing/explanation.h"

#include "sim/world/passages.h"

#include <inttypes.h>

/* A way round is still worth showing when it falls short by up to this. A door takes 25 dB. */
#define SHORTFALL_DB 30

static const char *const kind_names[] = {[ROUTE_STRAIGHT] = "straight",
                                         [ROUTE_SPREAD] = "spread",
                                         [ROUTE_OPENINGS] = "openings",
                                         [ROUTE_WALKABLE] = "walkable"};

struct route_report {
    const struct world *world;
    struct ray_filter filter;
    struct fact *points, *losses;
    double along_m;
    const char *worst; /* the name of the obstacle that takes most, or NULL */
    double worst_db;
};

static void report_obstacles(struct route_report *report, struct vec3 from, struct vec3 to)
{
    ray_hit_array hits = {0};
    scene_ray_hits(report->world->scene, from, to, &report->filter, &hits);
    array_for(hit, &hits) {
        const char *name = ray_hit_name(report->world, hit, report->losses->arena);
        struct fact *loss = facts_map(report->losses, NULL);
        facts_text(loss, "name", "%s", name);
        facts_number(loss, "loss_db", hit->sound_loss_db);
        facts_number(loss, "distance_m", report->along_m + hit->distance_m);
        if (hit->sound_loss_db > report->worst_db) {
            report->worst_db = hit->sound_loss_db;
            report->worst = name;
        }
    }
    array_free(&hits);
}

static void report_corner(struct route_report *report, enum route_kind kind,
                          const struct route_corner *corner)
{
    facts_position(report->points, NULL, report->world, corner->at);
    if (corner->loss_db == 0)
        return;
    struct fact *loss = facts_map(report->losses, NULL);
    if (kind == ROUTE_OPENINGS)
        facts_text(loss, "name", "opening %" PRIu64, corner->opening);
    else if (kind == ROUTE_SPREAD)
        facts_text(loss, "name", "spreading round an obstacle");
    else
        facts_text(loss, "name", "a turn of %.0f degrees",
                   (corner->loss_db - GRAZING_LOSS_DB) / BEND_LOSS_DB * 90);
    facts_number(loss, "loss_db", corner->loss_db);
    if (kind == ROUTE_WALKABLE)
        facts_number(loss, "distance_m", report->along_m);
}

/* The legs between openings are clear, and an opening's own door is in that opening's loss. */
static void report_route(struct route_report *report, const struct sound *sound,
                         const struct route *route, struct vec3 ear)
{
    struct vec3 from = sound->origin;
    facts_position(report->points, NULL, report->world, sound->at);
    array_for(corner, &route->corners) {
        if (route->kind != ROUTE_OPENINGS)
            report_obstacles(report, from, passage_overshoot(from, corner->at));
        report->along_m += vec3_distance(from, corner->at);
        report_corner(report, route->kind, corner);
        from = corner->at;
    }
    if (route->kind != ROUTE_OPENINGS)
        report_obstacles(report, from, ear);
    facts_position(report->points, NULL, report->world, ear);
}

static const char *way_in_words(const struct route *route, const char *obstacle,
                                struct arena *arena)
{
    size_t corners = route->corners.count;
    if (route->kind == ROUTE_OPENINGS)
        return arena_format(arena, " by way of opening %" PRIu64,
                            route->corners.items[corners - 1].opening);
    const char *round = route->kind == ROUTE_STRAIGHT ? ""
                        : route->kind == ROUTE_SPREAD ? " round an obstacle"
                        : corners == 1                ? " round a corner"
                                       : arena_format(arena, " round %zu corners", corners);
    return obstacle
               ? arena_format(arena, "%s%s through \"%s\"", round, round[0] ? " and" : "", obstacle)
               : round;
}

/* The router ends a search once it cannot be heard, so it is asked again for a keener ear. */
static const struct route *route_to_show(struct hearing_thread *thread, struct routed_sound *routed,
                                         struct ear ear, const struct reception *reception)
{
    const struct world *world = thread->world;
    struct router *router = &thread->router;
    struct sound_hint hint = {0};
    ear.needed_db = reception->needed_db;
    const struct route *route = router_find(router, world, routed, &ear, &hint);
    if (route->level_db > reception->needed_db)
        return route;
    struct hearing_bounds keener = {reception->needed_db - SHORTFALL_DB, thread->bounds.reach_m};
    struct sound sound = routed->sound;
    routed = router_one_off(router, world, keener, sound.source, sound.at, sound.loudness_db);
    ear.needed_db = keener.threshold_db;
    route = router_find(router, world, routed, &ear, &hint);
    if (isfinite(route->level_db) && route->level_db <= reception->needed_db)
        return route;
    struct ray_filter filter = sound_filter(world, sound.source, ear.listener);
    route_replace(&router->route, ROUTE_STRAIGHT, &sound, vec3_distance(sound.at, ear.at),
                  scene_sound_loss_db(world->scene, sound.origin, ear.at, &filter));
    return &router->route;
}

static const char *mask_in_words(const struct reception *reception, struct fact *why)
{
    const struct entity *mask = reception->mask;
    if (!mask)
        return "";
    facts_id(why, "masked_by", mask->id);
    return mask->name && mask->name[0]
               ? arena_format(why->arena, ", the level of \"%s\"", mask->name)
               : arena_format(why->arena, ", the level of entity %" PRIu64, mask->id);
}

void explain_sound(struct hearing_thread *thread, const struct hearing_listener *listener,
                   const struct sound_verdict *verdict, struct fact *why)
{
    const struct world *world = thread->world;
    const struct reception *reception = &verdict->reception;
    const char *outcome = verdict->heard ? "heard" : "not heard";
    double distance_m = vec3_distance(verdict->at, listener->ear.at);
    facts_number(why, "loudness_db", verdict->loudness_db);
    facts_number(why, "distance_m", distance_m);
    if (!reception->in_zone) {
        facts_text(why, "text", "%s: %s starts %.1f m away, outside the listening zone", outcome,
                   verdict->what, distance_m);
        return;
    }
    struct routed_sound *routed = router_one_off(
        &thread->router, world, thread->bounds, verdict->source, verdict->at, verdict->loudness_db);
    const struct route *route = route_to_show(thread, routed, listener->ear, reception);
    facts_number(why, "length_m", route->length_m);
    facts_number(why, "loss_db", route->loss_db);
    facts_number(why, "level_db", route->level_db);
    facts_number(why, "needed_db", reception->needed_db);
    facts_text(why, "way", "%s", kind_names[route->kind]);
    struct route_report report = {world,
                                  sound_filter(world, verdict->source, listener->ear.listener),
                                  facts_list(why, "route")};
    report.losses = facts_list(why, "losses");
    report_route(&report, &routed->sound, route, listener->ear.at);
    if (report.worst)
        facts_text(why, "blocker", "%s", report.worst);
    const char *mask = mask_in_words(reception, why);
    facts_text(why, "text",
               "%s: %s arrives at %.1f dB and needs over %.4g dB%s (%g dB, less %.1f dB over "
               "%.1f m and %.4g dB%s)%s",
               outcome, verdict->what, route->level_db, reception->needed_db, mask,
               verdict->loudness_db, verdict->loudness_db - route->loss_db - route->level_db,
               route->length_m, route->loss_db, way_in_words(route, report.worst, why->arena),
               verdict->remark);
}
