#include "scenario/hunts.h"

#include "scenario/lines.h"

/* How near it comes to a last known position: within reach, but not on top of the target. */
#define REACH_M 1.0
/* A position that has moved less than this is not worth a new way. */
#define NEWS_M 0.5

enum {
    THOUGHT_INTERVAL_US = 250000,
    /* At the end of its way it stands for this long, to look. */
    LOOK_US = 2000000
};

bool hunt_question(struct scenario_actor *actor, int64_t time_us, struct arena *arena,
                   struct step *query)
{
    struct hunt *hunt = &actor->hunt;
    if (!hunt->is_on || time_us < hunt->next_thought_us)
        return false;
    hunt->next_thought_us = time_us + THOUGHT_INTERVAL_US;
    const struct field wanted[] = {IDS_FIELD("observer", actor->id),
                                   IDS_FIELD("target", hunt->target), NUMBERS_FIELD("count", 1)};
    size_t count = hunt->is_searching ? COUNT_OF(wanted) : 1;
    struct field *fields = arena_alloc(arena, count, sizeof *fields);
    for (size_t i = 0; i < count; i++)
        fields[i] = field_copy(&wanted[i], arena);
    *query = (struct step){.kind = STEP_QUERY, .source = hunt->source};
    query->source.item =
        (struct item){hunt->is_searching ? "search_points" : "beliefs", fields, count};
    return true;
}

/* Of several beliefs about target 0, the strongest. NULL if the target no longer matters. */
static const json_t *belief_about(const json_t *answer, uint64_t target)
{
    const json_t *targets = json_object_get(answer, "targets"), *best = NULL;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *belief = json_array_get(targets, i);
        if (line_read_id(json_object_get(belief, "target")) == target &&
            strcmp(line_text(belief, "state"), "undetected") != 0 &&
            (!best || json_number_value(json_object_get(belief, "confidence")) >
                          json_number_value(json_object_get(best, "confidence"))))
            best = belief;
    }
    return best;
}

/* With no surface it goes straight, and keeps to its own height, since a sound may have come from
 * anywhere above the floor. */
static void go_towards(const struct actors *actors, struct scenario_actor *actor, struct vec3 place,
                       double short_by_m, int64_t time_us)
{
    struct vec3 from = coordinates_position_in(actors->coordinates, actor->at);
    struct vec3 to = coordinates_position_in(actors->coordinates, place);
    way_array corners = {0};
    if (!ways_find(&actors->ways, from, to, &corners))
        array_push(&corners, (struct vec3){to.x, from.y, to.z});
    struct vec3 *end = &corners.items[corners.count - 1],
                before = corners.count > 1 ? end[-1] : from;
    double length_m = vec3_distance(before, *end);
    /* The least step still turns it to face the place. */
    if (length_m > 0)
        *end = vec3_along(before, vec3_sub(*end, before),
                          greater(length_m - short_by_m, 1e-3) / length_m);
    array_for(corner, &corners)
        *corner = coordinates_position_out(actors->coordinates, *corner);
    actor_go(actors, actor, corners.items, corners.count, time_us);
    array_free(&corners);
    actor->hunt.arrived_us = NEVER_US;
}

static void take_beliefs(const struct actors *actors, struct scenario_actor *actor,
                         const json_t *answer, int64_t time_us)
{
    struct hunt *hunt = &actor->hunt;
    const json_t *belief = belief_about(answer, hunt->target);
    if (!belief) {
        journey_clear(&actor->errand);
        hunt->is_on = false;
        return;
    }
    struct vec3 position = line_read_position(json_object_get(belief, "position"));
    double news = NEWS_M * coordinates_units_per_m(actors->coordinates);
    if (!(vec3_distance(position, hunt->last_known) < news)) {
        hunt->last_known = position;
        go_towards(actors, actor, position, REACH_M, time_us);
    } else if (journey_goes_on(&actor->errand) || json_is_true(json_object_get(belief, "seen"))) {
        hunt->arrived_us = NEVER_US;
    } else if (hunt->arrived_us == NEVER_US) {
        hunt->arrived_us = time_us;
    } else if (time_us >= hunt->arrived_us + LOOK_US) {
        hunt->is_searching = hunt->is_on = actors->has_walkable_surface && hunt->target != 0;
    }
}

void hunt_take_answer(const struct actors *actors, struct scenario_actor *actor,
                      const json_t *answer, int64_t time_us)
{
    struct hunt *hunt = &actor->hunt;
    if (!hunt->is_searching) {
        take_beliefs(actors, actor, answer, time_us);
        return;
    }
    const json_t *point = json_array_get(json_object_get(answer, "points"), 0);
    hunt->is_searching = false;
    hunt->is_on = point != NULL;
    if (point)
        go_towards(actors, actor, line_read_position(point), 0, time_us);
}
