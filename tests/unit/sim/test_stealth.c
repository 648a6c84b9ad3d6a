/* The edges of bodies, light, caps, places, clues and disguises. Scenarios have the usual cases. */
#include "unit/sim/stage.h"

#define WALL_AT_X "occluder id=50 box.center=%g,1.5,0 box.size=0.1,3,20"

static struct sim_stage open_guard(const char *settings)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT " %s", settings);
    give(&stage, "entity id=1 team=1 profile=guard");
    return stage;
}

static double seen(struct sim_stage *stage, unsigned observer, unsigned target)
{
    return ask(stage, "visible observer=%u target=%u", observer, target).value;
}

static double confidence(struct sim_stage *stage, unsigned target)
{
    return ask(stage, "explain observer=1 target=%u", target).value;
}

static void check_refused(struct sim_stage *stage, const char *item, const char *words)
{
    give(stage, "%s", item);
    try_step(stage, 0);
    const struct event *refusal = first_event(stage, EVENT_REFUSED);
    cr_assert(refusal && strstr(refusal->text, words), "%s: %s", item,
              refusal ? refusal->text : "");
}

Test(stealth, bad_items_name_their_cause)
{
    struct sim_stage stage = open_guard("");
    check_refused(&stage, "entity id=1 stance=crouch", "did you mean \"crouched\"");
    check_refused(&stage, "entity id=1 profile=percept/gaurd", "did you mean \"percept/guard\"");
    check_refused(&stage, "entity id=1 rides=7", "no such entity");
    check_refused(&stage, "entity id=1 disguise_team=1.5", "whole number");
    check_refused(&stage, "entity id=1 zones.sight=3", "only hearing and custom senses");
    check_refused(&stage, "light id=1 at=0,0,0", "needs at and range_m");
    check_refused(&stage, "profile name=guard sight.detect_at_m=1,2 sight.detect_after_s=1",
                  "one time for each");
    check_refused(&stage, "profile name=guard sight.detect_at_m=2,1 sight.detect_after_s=1,1",
                  "must rise");
    check_refused(&stage, "poll_sensor observer=1 key=near", "not defined");
    stage_close(&stage);
}

Test(bodies, an_eye_is_drawn_back_from_a_wall_but_leans_round_its_end)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "entity id=1 eye=0.6,1.6,0");
    give(&stage, "entity id=2 team=2 at=6,0,0");
    give(&stage, WALL_AT_X, 0.4);
    step(&stage, 0);
    cr_assert_eq(seen(&stage, 1, 2), 0);
    give(&stage, "occluder id=50 box.center=1,1.5,-9.8");
    give(&stage, "entity id=1 eye=0,1.6,0.6");
    step(&stage, 1);
    cr_assert_eq(seen(&stage, 1, 2), 1);
    stage_close(&stage);
}

Test(bodies, a_spread_point_does_not_show_through_a_wall)
{
    struct sim_stage stage = open_guard("sight.spread=1");
    give(&stage, "entity id=2 team=2 at=8,0,0.3");
    give(&stage, "occluder id=50 box.center=6,1.5,0.1 box.size=10,3,0.02");
    step(&stage, 0);
    cr_assert_eq(count_events(&stage, EVENT_SENSE), 0);
    stage_close(&stage);
}

Test(bodies, a_rider_sees_out_and_is_not_seen)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "entity id=3");
    give(&stage, "entity id=1 rides=3");
    give(&stage, "entity id=2 team=2 profile=guard at=9,0,0 facing=-1,0,0");
    give(&stage, "occluder id=50 owner=3 box.center=0,1,0 box.size=4,3,3");
    step(&stage, 0);
    stage_restore(&stage);
    cr_assert(seen(&stage, 1, 2) == 1 && seen(&stage, 2, 1) == 0);
    give(&stage, "remove id=3");
    give(&stage, "entity id=3");
    give(&stage, "occluder id=50 owner=3");
    step(&stage, 1);
    cr_assert_eq(seen(&stage, 1, 2), 0, "a reused id inherited a rider");
    stage_close(&stage);
}

Test(bodies, touch_passes_smoke_but_not_glass_or_a_floor)
{
    struct sim_stage stage = open_guard("sight.enabled=0");
    give(&stage, "material name=glass sight=1");
    give(&stage, "material name=smoke sight_per_m=0");
    give(&stage, "entity id=2 team=2 at=0.7,0,0");
    give(&stage, "entity id=3 team=2 at=0,1.5,0");
    give(&stage, WALL_AT_X " material=glass", 0.35);
    give(&stage, "occluder id=51 box.center=-0.1,1.45,0 box.size=0.6,0.1,2");
    step(&stage, 0);
    cr_assert_eq(count_events(&stage, EVENT_SENSE), 0);
    give(&stage, "occluder id=50 material=smoke");
    step(&stage, 1);
    cr_assert_eq(count_events(&stage, EVENT_SENSE), 1);
    give(&stage, "contact entity=1 other=3");
    step(&stage, 2);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->target, 3);
    stage_close(&stage);
}

static double top_point_m(struct sim_stage *stage)
{
    const struct fact *points =
        fact_at(ask(stage, "explain observer=1 target=2").facts, "senses/sight/points");
    return facts_find(points->first, "position")->vector.y;
}

Test(bodies, the_later_of_a_stance_and_points_wins_and_an_edited_stance_applies)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "stance name=kneeling points=1.2,0.5");
    give(&stage, "entity id=2 team=2 at=8,0,0 points=2");
    give(&stage, "entity id=2 stance=kneeling");
    step(&stage, 0);
    cr_assert_eq(top_point_m(&stage), 1.2);
    stage_restore(&stage);
    give(&stage, "stance name=kneeling points=1.3");
    step(&stage, 1);
    cr_assert_eq(top_point_m(&stage), 1.3);
    give(&stage, "entity id=2 points=1.9");
    step(&stage, 2);
    give(&stage, "stance name=kneeling points=1.1");
    step(&stage, 3);
    cr_assert_eq(top_point_m(&stage), 1.9);
    stage_close(&stage);
}

Test(light, suns_spots_glass_and_owners)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "world ambient_light=0.1");
    give(&stage, "material name=tinted sight=0.5");
    give(&stage, "light id=1 facing=0,-1,0 intensity=0.4");
    give(&stage, "light id=2 at=20,5,0 facing=0,-1,0 half_angle_deg=20 range_m=10 owner=1");
    give(&stage, "occluder id=50 box.center=0,9,0 box.size=4,1,4");
    give(&stage, "occluder id=51 box.center=10,9,0 box.size=4,1,4 material=tinted");
    give(&stage, "occluder id=52 sphere.center=20,5,0 sphere.radius_m=0.1 owner=1");
    step(&stage, 0);
    stage_restore(&stage);
    cr_assert_float_eq(ask(&stage, "light_at entity=1").value, 0.1, 1e-9);
    cr_assert_float_eq(ask(&stage, "light_at at=10,0,0").value, 0.3, 1e-9);
    cr_assert_float_eq(ask(&stage, "light_at at=20,0,0").value, 0.35, 1e-9);
    cr_assert_float_eq(ask(&stage, "light_at at=23,0,0").value, 0.5, 1e-9);
    give(&stage, "remove_light id=1");
    step(&stage, 1);
    cr_assert_float_eq(ask(&stage, "light_at at=23,0,0").value, 0.1, 1e-9);
    stage_close(&stage);
}

Test(light, the_dark_hides_all_but_what_is_close_or_seen_by_dark_vision)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "world ambient_light=0");
    give(&stage, "entity id=2 team=2 at=8,0,0");
    give(&stage, "entity id=3 team=2 at=1.2,0,0");
    step(&stage, 0);
    cr_assert(seen(&stage, 1, 2) == 0 && seen(&stage, 1, 3) == 1);
    give(&stage, "profile name=guard sight.dark_vision=0.25");
    step(&stage, 1);
    cr_assert_eq(seen(&stage, 1, 2), 0.25);
    stage_close(&stage);
}

Test(sight_times, hold_for_any_threshold_leak_and_time)
{
    static const double cases[][3] = {
        {0.35, 0.15, 0.01}, {0.35, 0.15, 30}, {0.9, 0, 2}, {0.9, 0.3, 2}, {0.2, 1, 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sim_stage stage = open_guard("sight.angle_falloff=1");
        give(&stage,
             "profile name=guard belief.track=0.95 belief.detect=%g belief.leak_per_s=%g "
             "sight.detect_at_m=9 sight.detect_after_s=%g",
             cases[i][0], cases[i][1], cases[i][2]);
        give(&stage, "entity id=2 team=2 at=2,0,0");
        step(&stage, 0);
        step(&stage, 100);
        double detected_s = 0;
        for (size_t e = 0; e < stage.result.event_count; e++)
            if (stage.result.events[e].kind == EVENT_STATE &&
                stage.result.events[e].state == STATE_DETECTED)
                detected_s = (double)stage.result.events[e].time_us / 1e6;
        cr_assert_float_eq(detected_s, cases[i][2], 0.002 * cases[i][2], "case %zu: %g", i,
                           detected_s);
        stage_close(&stage);
    }
}

Test(max_step, samples_a_long_step_at_once_and_leaves_a_short_one)
{
    struct sim_stage stage = open_guard("sight.interval_s=3600 sight.max_step_m=1");
    give(&stage, "entity id=2 team=2 at=8,0,0");
    step(&stage, 0);
    for (int second = 1; second < 9; second++) {
        step(&stage, second - 0.03);
        give(&stage, "entity id=2 at=8,0,%g", second % 2 * 0.9);
        step(&stage, second);
        cr_assert_eq(stage.result.stats.active_senses, 0);
    }
    give(&stage, "entity id=2 at=8,0,-1.1");
    step(&stage, 8.03);
    cr_assert_eq(stage.result.stats.active_senses, 1);
    stage_close(&stage);
}

Test(cap, stops_a_rise_and_never_pulls_confidence_down_faster_than_the_leak)
{
    struct sim_stage stage = open_guard("hearing.cap=0.3 hearing.gain=5 hearing.interval_s=0");
    give(&stage, "entity id=2 team=2 at=-3,0,0 passive_db=100");
    step(&stage, 0);
    give(&stage, "sound source=2 loudness_db=140");
    step(&stage, 10);
    cr_assert_eq(confidence(&stage, 2), 0.3);
    give(&stage, "confidence observer=1 target=2 value=0.6");
    step(&stage, 10);
    step(&stage, 11);
    cr_assert_float_eq(confidence(&stage, 2), 0.6 * exp(-0.15), 1e-9);
    step(&stage, 60);
    cr_assert_eq(confidence(&stage, 2), 0.3);
    stage_close(&stage);
}

Test(places, are_at_most_eight_and_a_faint_one_replaces_none)
{
    struct sim_stage stage = open_guard("belief.place_radius_m=2");
    for (int i = 0; i < 8; i++)
        give(&stage, "sound at=%d,1,3 loudness_db=%d", 3 * i, i == 5 ? 65 : 90);
    give(&stage, "sound at=-9,1,0 loudness_db=51");
    step(&stage, 0);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->place, 1);
    give(&stage, "evidence observer=1 target=0 tag=t at=3,1,3 floor=0.9 duration_s=9");
    step(&stage, 0);
    stage_restore(&stage);
    cr_assert_eq(ask(&stage, "beliefs observer=1").beliefs[7].position.x, 21);
    give(&stage, "sound at=-9,1,0 loudness_db=90");
    step(&stage, 1);
    struct sim_answer all = ask(&stage, "beliefs observer=1");
    cr_assert(all.belief_count == 8 && all.beliefs[7].place == 6 &&
              all.beliefs[7].position.x == -9);
    cr_assert(all.beliefs[1].value == 0.9 && all.beliefs[0].value < 0.4);
    give(&stage, "forget observer=1 target=0");
    step(&stage, 2);
    cr_assert_eq(stage.result.stats.beliefs, 0);
    stage_close(&stage);
}

static size_t clues_while_standing_at(struct sim_stage *stage, double x, int from_s)
{
    size_t clues = 0;
    give(stage, "entity id=1 at=%g,0,0", x);
    for (int time_s = from_s; time_s < from_s + 100; time_s++) {
        step(stage, time_s);
        clues += count_events(stage, EVENT_CLUE);
    }
    return clues;
}

Test(clues, are_found_once_unless_they_become_one_again)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "entity id=2 team=1 clue=0.5 at=5,0,0");
    cr_assert_eq(clues_while_standing_at(&stage, 0, 0), 1);
    cr_assert_eq(clues_while_standing_at(&stage, 50, 100), 0);
    cr_assert_eq(stage.result.stats.beliefs, 0);
    stage_restore(&stage);
    cr_assert_eq(clues_while_standing_at(&stage, 0, 200), 0);
    give(&stage, "entity id=2 clue=0");
    give(&stage, "entity id=2 clue=1");
    cr_assert_eq(clues_while_standing_at(&stage, 0, 300), 1);
    stage_close(&stage);
}

Test(disguises, one_put_on_unseen_shakes_off_a_guard_until_it_hurts_him)
{
    struct sim_stage stage = open_guard("");
    give(&stage, "entity id=2 team=2 at=8,0,0");
    step(&stage, 0);
    give(&stage, "entity id=2 at=-8,0,0");
    step(&stage, 2);
    give(&stage, "entity id=2 disguise_team=1");
    step(&stage, 3);
    stage_restore(&stage);
    give(&stage, "entity id=2 at=6,0,0");
    step(&stage, 4);
    const struct event *belief = ask(&stage, "beliefs observer=1").beliefs;
    cr_assert(belief && belief->state == STATE_LOST && belief->position.x == 8);
    give(&stage, "damage victim=1 source=2 amount=1");
    step(&stage, 5);
    cr_assert(ask(&stage, "beliefs observer=1").beliefs->seen);
    give(&stage, "forget observer=1 target=2");
    step(&stage, 6);
    cr_assert_eq(stage.result.stats.beliefs, 0);
    stage_close(&stage);
}
