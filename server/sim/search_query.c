/* What a game can ask about a search: where to look, and how it stands. */
#include "sim/search/points.h"
#include "sim/state.h"

struct search_question {
    uint64_t observer, target;
    uint32_t count;
};

static const struct setting rows[] = {
    REQUIRED_ID(struct search_question, observer, "The observer."),
    REQUIRED_ID(struct search_question, target, "The target that it or its squad has lost."),
    SETTING(struct search_question, count, INTEGER, 1, 1, SEARCH_POINTS_MAX,
            "The most points to give."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct search_question, rows);

static const char *why_no_search(const struct sim *sim, const struct entity *observer)
{
    if (sim->world.walkable.cell_count == 0)
        return "search_points: this world has no walkable surface, so there is nowhere to search; "
               "cook the level with --walkable, or place a navigation mesh with a walkable item";
    if (search_settings_of(&sim->world, world_slot(&sim->world, observer))->speed_mps == 0)
        return "search_points: the observer's profile has no search.speed_mps, so it never "
               "searches";
    return NULL;
}

static bool answer_points(struct sim *sim, const struct item *item, struct sim_answer *answer,
                          struct error *error)
{
    struct search_question question;
    struct entity *observer, *target;
    if (!world_read(&sim->world, &search_points_query.schema, item, &question, error) ||
        !world_find_observer(&sim->world, "observer", question.observer, &observer, error) ||
        !world_find(&sim->world, "target", question.target, &target, error))
        return false;
    const char *problem = why_no_search(sim, observer);
    answer->warning = sim->searches.has_warned ? NULL : problem;
    sim->searches.has_warned |= problem != NULL;
    const struct search *search =
        searches_find(&sim->searches, observer, world_entity(&sim->world, target->target)->id);
    if (!search || problem || !world_is_awake(&sim->world, observer))
        return true;

    struct search_point points[SEARCH_POINTS_MAX];
    struct search_context context = sim_search_context(sim);
    size_t count = search_choose_points(&context, search, world_slot(&sim->world, observer),
                                        question.count, points);
    double *numbers = arena_alloc(&sim->answer_arena, 4 * count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        struct vec3 at = coordinates_position_out(sim->world.coordinates, points[i].at);
        memcpy(numbers + 4 * i, (double[]){at.x, at.y, at.z, points[i].share}, 4 * sizeof *numbers);
    }
    answer->value = (double)count;
    answer->numbers = numbers;
    answer->number_count = 4 * count;
    return true;
}

const struct query_verb search_points_query = {
    {"search_points",
     "The best places for it to look for a lost target, each as x, y, z and its share.",
     {&table}},
    answer_points};

void explain_search(const struct sim *sim, const struct entity *observer, uint64_t target,
                    struct fact *root)
{
    const struct search *search = searches_find(&sim->searches, observer, target);
    if (!search || search->phase == SEARCH_FOLLOWING)
        return;
    double left_m2 = 0, cleared_m2 = 0;
    array_for(place, &search->map.places) {
        double area_m2 = walkable_area_m2(&sim->world.walkable.cells.items[place->cell]);
        left_m2 += place_may_hide(place) ? area_m2 : 0;
        cleared_m2 += place->state >= PLACE_CLEARED ? area_m2 : 0;
    }
    double age_s = (double)(sim->world.time_us - search->origin.time_us) / 1e6;
    struct fact *why = facts_map(root, "search");
    facts_position(why, "origin", &sim->world, search->origin.at);
    facts_number(why, "age_s", age_s);
    facts_number(why, "left_m2", left_m2);
    if (search->phase == SEARCH_FINISHED)
        facts_text(why, "text", "search: no place is left, %.1f s after the last observation",
                   age_s);
    else
        facts_text(
            why, "text",
            "search: %.0f m² are left and %.0f m² cleared, %.1f s after the last observation",
            left_m2, cleared_m2, age_s);
}
