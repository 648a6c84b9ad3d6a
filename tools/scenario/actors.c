#include "scenario/actors.h"

#include "base/exact_math.h"

#include <inttypes.h>

/* The length of one step of a walking adult. */
#define STRIDE_M 0.75

/* The rows of one `poses` item. */
struct pose_rows {
    ARRAY(uint64_t) ids;
    ARRAY(double) numbers;
};

struct scenario_actor *actors_find(const struct actors *actors, uint64_t id)
{
    uint32_t index = id ? id_map_find(&actors->by_id, id) : NO_INDEX;
    return index == NO_INDEX ? NULL : &actors->all.items[index];
}

static void add_row(struct pose_rows *rows, uint64_t id, struct vec3 vector)
{
    double xyz[] = {vector.x, vector.y, vector.z};
    array_push(&rows->ids, id);
    array_append(&rows->numbers, xyz, COUNT_OF(xyz));
}

static size_t send_rows(struct pose_rows *rows, bool are_places, percept_host *host)
{
    size_t count = rows->ids.count;
    if (count > 0)
        percept_host_poses(host, count, rows->ids.items, are_places ? rows->numbers.items : NULL,
                           are_places ? NULL : rows->numbers.items, NULL);
    array_free(&rows->ids);
    array_free(&rows->numbers);
    return count > 0;
}

/* For any angle. It uses the simulation's own cosine, so that a scenario plays alike anywhere. */
static double sine_deg(double degrees)
{
    double from_peak = fabs(remainder(degrees - 90, 360));
    return exact_cos_deg(from_peak);
}

/* The heading, swung to the right and then to the left about the up axis. */
static struct vec3 panned(const struct actors *actors, const struct scenario_actor *actor,
                          int64_t time_us)
{
    if (actor->pan.half_angle_deg == 0)
        return actor->heading;
    double phase_deg =
        360.0 * (double)(time_us - actor->pan_start_us) / (double)actor->pan.period_us;
    double half_deg = actor->pan.half_angle_deg * sine_deg(phase_deg) / 2;
    struct quat turn = {.y = -sine_deg(half_deg), .w = sine_deg(half_deg + 90)};
    struct vec3 heading = coordinates_axes_in(actors->coordinates, actor->heading);
    return coordinates_axes_out(actors->coordinates, quat_rotate(turn, heading));
}

/* On a slope a walker still looks level. True if it has turned. */
static bool turn_to(const struct actors *actors, struct scenario_actor *actor, struct vec3 heading)
{
    struct vec3 level = coordinates_axes_in(actors->coordinates, heading);
    level.y = 0;
    level = coordinates_axes_out(actors->coordinates, level);
    if (vec3_largest(level) == 0 || vec3_equal(level, actor->heading))
        return false;
    actor->heading = level;
    return true;
}

static void count_footsteps(const struct actors *actors, struct scenario_actor *actor,
                            struct gait gait, double distance)
{
    double stride = STRIDE_M * coordinates_units_per_m(actors->coordinates);
    actor->since_footstep += is_set(gait.footsteps_db) ? distance : 0;
    if (actor->since_footstep < stride)
        return;
    actor->since_footstep = fmod(actor->since_footstep, stride);
    actor->footstep_db = gait.footsteps_db;
}

static void advance(const struct actors *actors, struct scenario_actor *actor, int64_t time_us,
                    struct pose_rows *places, struct pose_rows *facings)
{
    bool is_errand = actor->is_on_errand, has_turned = false;
    struct journey *journey = is_errand ? &actor->errand : &actor->patrol;
    if (journey_goes_on(journey)) {
        struct journey_progress progress = journey_advance(journey, time_us, &actor->at);
        add_row(places, actor->id, actor->at);
        has_turned =
            (!is_errand || actor->errand_turns) && turn_to(actors, actor, progress.heading);
        count_footsteps(actors, actor, is_errand ? actor->errand_gait : actor->patrol_gait,
                        progress.distance);
    }
    if (is_errand && !journey_goes_on(journey) && !actor->hunt.is_on) {
        actor->is_on_errand = false;
        /* A patrol of one place is a post, to which it goes back. */
        actor->patrol.next = journey_goes_on(&actor->patrol) ? actor->patrol.next : 0;
        journey_set_out(&actor->patrol, actor->at, time_us);
    }
    if (has_turned || actor->pan.half_angle_deg > 0)
        add_row(facings, actor->id, panned(actors, actor, time_us));
}

size_t actors_advance(struct actors *actors, int64_t time_us, percept_host *host)
{
    struct pose_rows places = {0}, facings = {0};
    array_for(actor, &actors->all)
        advance(actors, actor, time_us, &places, &facings);
    size_t items = send_rows(&places, true, host);
    return items + send_rows(&facings, false, host);
}

size_t actors_make_footsteps(struct actors *actors, percept_host *host)
{
    size_t items = 0;
    array_for(actor, &actors->all) {
        if (!is_set(actor->footstep_db))
            continue;
        percept_set_text(percept_host_sound(host, actor->id, actor->footstep_db), "tags",
                         "footstep");
        actor->footstep_db = NAN;
        items++;
    }
    return items;
}

static void add_stops(struct journey *journey, const struct field *places,
                      const struct field *facings)
{
    for (size_t i = 0; places && i < places->count; i++)
        array_push(&journey->stops,
                   (struct journey_stop){vec3_from(places->numbers + 3 * i),
                                         facings ? vec3_from(facings->numbers + 3 * i)
                                                 : (struct vec3){0}});
}

static void begin_errand(const struct actors *actors, struct scenario_actor *actor, int64_t time_us)
{
    journey_clear(&actor->errand);
    actor->errand.speed =
        actor->errand_gait.speed_mps * coordinates_units_per_m(actors->coordinates);
    journey_set_out(&actor->errand, actor->at, time_us);
    actor->is_on_errand = true;
}

void actor_go(const struct actors *actors, struct scenario_actor *actor, const struct vec3 *places,
              size_t count, int64_t time_us)
{
    begin_errand(actors, actor, time_us);
    for (size_t i = 0; i < count; i++)
        array_push(&actor->errand.stops, (struct journey_stop){places[i]});
}

/* The step has been checked against this schema already. */
static void read_fields(const struct actors *actors, const struct schema *schema,
                        const struct step *step, void *fields)
{
    struct error never;
    settings_read(schema, step->source.item.fields, step->source.item.field_count,
                  actors->coordinates, fields, &never);
}

static void start_walk(struct actors *actors, struct scenario_actor *actor, const struct step *step,
                       int64_t time_us)
{
    struct walk_fields walk;
    read_fields(actors, &walk_schema, step, &walk);
    actor->hunt.is_on = false;
    actor->errand_gait = walk.gait;
    actor->errand_turns = walk.turn;
    begin_errand(actors, actor, time_us);
    add_stops(&actor->errand, step_field(step, "via"), NULL);
    array_push(&actor->errand.stops,
               (struct journey_stop){vec3_from(step_field(step, "to")->numbers)});
}

static void stop_moving(struct scenario_actor *actor)
{
    journey_clear(&actor->errand);
    journey_clear(&actor->patrol);
    actor->is_on_errand = actor->hunt.is_on = false;
}

static void start_patrol(struct actors *actors, struct scenario_actor *actor,
                         const struct step *step, int64_t time_us)
{
    struct patrol_fields patrol;
    read_fields(actors, &patrol_schema, step, &patrol);
    stop_moving(actor);
    actor->patrol_gait = patrol.gait;
    actor->patrol = (struct journey){.loops = true,
                                     .speed = patrol.gait.speed_mps *
                                              coordinates_units_per_m(actors->coordinates),
                                     .wait_us = (double)patrol.wait_us};
    add_stops(&actor->patrol, step_field(step, "route"), step_field(step, "facing"));
    journey_set_out(&actor->patrol, actor->at, time_us);
}

static void start_hunt(struct actors *actors, struct scenario_actor *actor, const struct step *step,
                       int64_t time_us)
{
    struct hunt_fields hunt;
    read_fields(actors, &hunt_schema, step, &hunt);
    actor->errand_gait = hunt.gait;
    actor->errand_turns = true;
    actor->hunt = (struct hunt){.is_on = true,
                                .target = hunt.target,
                                .next_thought_us = time_us,
                                .last_known = {NAN, NAN, NAN},
                                .source = {.place = step->source.place}};
    begin_errand(actors, actor, time_us);
}

static bool start_movement(struct actors *actors, const struct step *step, int64_t time_us,
                           struct error *error)
{
    struct scenario_actor *actor = actors_find(actors, step_id(step, "id"));
    if (!actor) {
        error_format(error, "%s: id is %" PRIu64 ", but there is no such entity at this time",
                     step->source.item.verb, step_id(step, "id"));
        return item_refused(&step->source, error->message, error);
    }
    if (step->kind == STEP_WALK) {
        start_walk(actors, actor, step, time_us);
    } else if (step->kind == STEP_PATROL) {
        start_patrol(actors, actor, step, time_us);
    } else if (step->kind == STEP_HUNT) {
        start_hunt(actors, actor, step, time_us);
    } else {
        read_fields(actors, &pan_schema, step, &actor->pan);
        actor->pan_start_us = time_us;
    }
    return true;
}

/* Either of `at` and `facing` may be NULL. */
static void pose(struct scenario_actor *actor, const double *at, const double *facing)
{
    if (actor && at) {
        stop_moving(actor);
        actor->at = vec3_from(at);
    }
    if (actor && facing)
        actor->heading = vec3_from(facing);
}

static void put_out_of_action(struct scenario_actor *actor)
{
    stop_moving(actor);
    actor->pan.half_angle_deg = 0;
    actor->footstep_db = NAN;
}

static const double *vector_of(const struct step *step, const char *name, size_t row)
{
    const struct field *field = step_field(step, name);
    return field && field->count > 0 ? field->numbers + 3 * row : NULL;
}

static void follow_entity(struct actors *actors, const struct step *step)
{
    uint64_t id = step_id(step, "id");
    if (!actors_find(actors, id)) {
        id_map_put(&actors->by_id, id, actors->all.count);
        array_push(&actors->all,
                   (struct scenario_actor){.id = id, .heading = {1, 0, 0}, .footstep_db = NAN});
    }
    struct scenario_actor *actor = actors_find(actors, id);
    const struct field *down = step_field(step, "down");
    pose(actor, vector_of(step, "at", 0), vector_of(step, "facing", 0));
    if (down && down->numbers[0] != 0)
        put_out_of_action(actor);
}

static void remove_all(struct actors *actors)
{
    array_for(actor, &actors->all)
        stop_moving(actor);
    array_free(&actors->all);
    id_map_free(&actors->by_id);
}

bool actors_follow(struct actors *actors, const struct step *step, int64_t time_us,
                   struct error *error)
{
    uint64_t id = step_id(step, "id");
    if (step->kind >= STEP_WALK)
        return start_movement(actors, step, time_us, error);
    if (step->kind == STEP_POSES) {
        const struct field *ids = step_field(step, "ids");
        for (size_t i = 0; i < ids->count; i++)
            pose(actors_find(actors, ids->ids[i]), vector_of(step, "at", i),
                 vector_of(step, "facing", i));
    } else if (step_is(step, "entity") && id) {
        follow_entity(actors, step);
    } else if (step_is(step, "remove") && actors_find(actors, id)) {
        put_out_of_action(actors_find(actors, id));
        id_map_remove(&actors->by_id, id);
    } else if (step_is(step, "reset")) {
        remove_all(actors);
    }
    return true;
}

void actors_free(struct actors *actors)
{
    remove_all(actors);
    ways_free(&actors->ways);
}
