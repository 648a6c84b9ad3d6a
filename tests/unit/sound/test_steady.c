/* Steady sounds mask others, and observers get used to them. */
#include "unit/sound/site.h"

static struct sim_stage guard_with(const char *settings)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard affiliation=enemy,neutral " EARS_ONLY " %s", settings);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=9 team=2 at=0,0,10");
    return stage;
}

static double step_strength(struct sim_stage *stage, double time_s)
{
    step(stage, time_s);
    give(stage, "sound source=9 loudness_db=80"); /* 60 dB at the ear */
    step(stage, time_s);
    return heard_by(stage, 1) ? heard_by(stage, 1)->value : 0;
}

Test(masking, raises_the_floor_to_the_loudest_steady_sound_whoever_makes_it)
{
    struct sim_stage stage = guard_with("hearing.masking=1");
    cr_assert_float_eq(step_strength(&stage, 0), 1, 1e-9);
    give(&stage, "entity id=2 team=1 name=radio at=10,0,0 passive_db=65");
    cr_assert_float_eq(step_strength(&stage, 1), 0.5, 1e-9);
    give(&stage, "entity id=2 passive_db=81");
    cr_assert_eq(step_strength(&stage, 2), 0);
    cr_assert(strstr(hearing_text(&stage, 1, 9), "needs over 61 dB, the level of \"radio\""));
    give_block(&stage, 1, V(5, 0, -3), V(6, 3, 3), "");
    cr_assert_float_eq(step_strength(&stage, 3), 0.8, 1e-9);
    give(&stage, "entity id=2 emits.hearing.enabled=0");
    cr_assert_float_eq(step_strength(&stage, 4), 1, 1e-9);
    give(&stage, "entity id=1 passive_db=70");
    cr_assert_eq(step_strength(&stage, 5), 0);
    give(&stage, "profile name=guard hearing.masking=0");
    cr_assert_float_eq(step_strength(&stage, 6), 1, 1e-9);
    stage_close(&stage);
}

Test(masking, leaves_the_louder_of_two_steady_sounds)
{
    struct sim_stage stage = guard_with("hearing.masking=1");
    give(&stage, "entity id=2 at=10,0,0 passive_db=65");
    give(&stage, "entity id=3 at=-10,0,0 passive_db=71");
    step(&stage, 0);
    cr_assert_eq(count_events(&stage, EVENT_SENSE), 1);
    cr_assert_eq(heard_by(&stage, 1)->target, 3);
    cr_assert_float_eq(heard_by(&stage, 1)->value, 0.2, 1e-9);
    stage_close(&stage);
}

/* Plays a frame each second, and gives the time of the first sense event, or -1. */
static int next_change(struct sim_stage *stage, int from_s, int until_s)
{
    for (int second = from_s; second < until_s; second++) {
        step(stage, second);
        if (first_event(stage, EVENT_SENSE))
            return second;
        if (second % 3 == 0)
            stage_restore(stage);
    }
    return -1;
}

Test(habituation, ends_a_sound_until_it_is_much_louder_or_starts_again)
{
    struct sim_stage stage = guard_with("hearing.habituation_s=10");
    give(&stage, "entity id=2 at=10,0,0 passive_db=70");
    cr_assert_eq(next_change(&stage, 0, 20), 0);
    cr_assert_eq(next_change(&stage, 1, 20), 10);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->reason, REASON_TOO_FAINT);
    cr_assert(strstr(hearing_text(&stage, 1, 2), "is used to it"));
    give(&stage, "entity id=2 passive_db=75");
    cr_assert_eq(next_change(&stage, 11, 20), -1);
    give(&stage, "entity id=2 passive_db=76");
    cr_assert_eq(next_change(&stage, 20, 40), 20);
    cr_assert_eq(next_change(&stage, 21, 40), 30);

    give(&stage, "entity id=1 at=1000,0,0");
    cr_assert_eq(next_change(&stage, 31, 35), -1);
    give(&stage, "entity id=1 at=0,0,0");
    cr_assert_eq(next_change(&stage, 35, 40), -1, "a patrol has come round again");

    give(&stage, "entity id=2 passive_db=");
    cr_assert_eq(next_change(&stage, 40, 41), -1);
    give(&stage, "entity id=2 passive_db=70");
    cr_assert_eq(next_change(&stage, 41, 60), 41);
    cr_assert_eq(next_change(&stage, 42, 60), 51);
    stage_close(&stage);
}

Test(habituation, never_hides_an_enemy)
{
    struct sim_stage stage = guard_with("hearing.habituation_s=2");
    give(&stage, "entity id=2 at=10,0,0 passive_db=70");
    cr_assert_eq(next_change(&stage, 0, 9), 0);
    cr_assert_eq(next_change(&stage, 1, 9), 2);
    give(&stage, "entity id=2 team=2");
    cr_assert_eq(next_change(&stage, 3, 9), 3);
    cr_assert_eq(next_change(&stage, 4, 30), -1);
    stage_close(&stage);
}
