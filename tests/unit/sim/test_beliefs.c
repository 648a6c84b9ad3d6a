/* Beliefs, against the model worked out the slow way. */
#include "sim/state.h"
#include "unit/sim/match.h"

static unsigned level_after(unsigned level, double value, const double thresholds[4])
{
    while (level > 0 && value <= 0.7 * thresholds[level - 1])
        level--;
    for (unsigned higher = level; higher < 4; higher++)
        level = value >= thresholds[higher] ? higher + 1 : level;
    return level;
}

/* A level that was not looked at is right only if looking would not have moved it. */
Test(beliefs, idle_ones_have_the_levels_that_a_look_each_frame_would_give)
{
    struct sim_match match = {3};
    struct sim_stage stage = stage_open((struct sim_options){0});
    size_t skipped = 0;
    while (match.frame < 400) {
        match_step(&match, &stage);
        int64_t now_us = stage.sim->world.time_us;
        array_for(mind, &stage.sim->minds) {
            for (size_t i = 0; i < mind->beliefs.count; i++) {
                const struct belief *belief = &mind->beliefs.items[i];
                const struct belief_settings *settings = mind->settings;
                double confidence = mind_confidence(mind, i, now_us);
                double threat = belief_threat(mind, belief, confidence, now_us);
                struct confidence_bounds bounds = mind_bounds(mind, i);
                if (level_after(belief->threat, threat, (double[]){0.1, 0.3, 0.55, 0.8}) !=
                        belief->threat ||
                    level_after(belief->awareness, confidence,
                                (double[]){settings->suspect, settings->detect, settings->track,
                                           0.85}) != belief->awareness ||
                    belief_next_state(belief, settings, &bounds, confidence, now_us) !=
                        belief->state)
                    cr_assert_fail("a stale belief in frame %u", match.frame);
                skipped += mind->keys.items[i].review_at > mind->drift + 0.05;
            }
        }
    }
    cr_assert_gt(skipped, 10000);
    stage_close(&stage);
}

static size_t state_times(double hz, int64_t *times_us)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=2 at=10,0,0");
    size_t count = 0;
    for (int frame = 0; frame <= 34 * hz; frame++) {
        if (frame == 4 * hz)
            give(&stage, "entity id=2 at=-10,0,0");
        step(&stage, frame / hz);
        for (size_t i = 0; i < stage.result.event_count; i++)
            if (stage.result.events[i].kind == EVENT_STATE)
                times_us[count++] = stage.result.events[i].time_us;
    }
    stage_close(&stage);
    return count;
}

Test(beliefs, change_state_at_the_same_microsecond_at_any_frame_rate)
{
    const double limit = 1.2 / 1.35, detected_s = log(limit / (limit - 0.35)) / 1.35;
    const double lost = 1 - 0.65 * exp(-1.2 * (4 - detected_s)),
                 remembered_s = 4.5 + 4 * log2(lost / 0.15);
    const double expected_s[] = {
        log(limit / (limit - 0.15)) / 1.35, detected_s, detected_s + 0.5, 4.5, remembered_s,
        remembered_s + 10 * log2(3)};
    int64_t slow[16], fast[16];
    cr_assert_eq(state_times(0.5, slow), 6);
    cr_assert_eq(state_times(144, fast), 6);
    for (size_t i = 0; i < 6; i++) {
        cr_assert_eq(slow[i], fast[i]);
        cr_assert_float_eq((double)slow[i] / 1e6, expected_s[i], 5e-6);
    }
}

Test(beliefs, weigh_threat_by_what_was_observed)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard max_health=200");
    give(&stage, "entity id=2 team=2 at=15,0,0");
    step(&stage, 0);
    give(&stage, "entity id=2 at=12,0,0");
    give(&stage, "damage victim=1 source=2 amount=50");
    step(&stage, 1);
    const struct fact *facts = ask(&stage, "explain observer=1 target=2").facts;
    cr_assert_float_eq(fact_at(facts, "threat_value")->number,
                       0.35 + 0.25 * (1 - 12.0 / 30) + 0.10 * 3 / 6 + 0.30 * 0.5, 1e-12);
    cr_assert_str_eq(fact_at(facts, "threat")->text, "high");
    stage_close(&stage);
}

/* The target is sensed in every way, slips behind a wall, and takes one of two ways from there. */
static uint64_t hide(double side, const char *subscription)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard senses.scent.radius_m=2 sensors.near.radius_m=3");
    give(&stage, "material name=rock sound_loss_db=80");
    give(&stage, "occluder id=1 material=rock box.center=5,0,0 box.size=1,100,100");
    give(&stage, "entity id=1 team=1 squad=1 profile=guard");
    give(&stage, "entity id=3 team=1 squad=1 profile=guard at=-10,0,0 facing=-1,0,0");
    give(&stage, "entity id=2 team=2 at=0.5,0,0 passive_db=70 emits.scent.radius_m=1");
    give(&stage, "damage victim=1 source=2 amount=10");
    if (subscription)
        give(&stage, "subscribe id=1 %s", subscription);
    size_t ends = 0;
    for (int frame = 0; frame < 600; frame++) {
        if (frame >= 20)
            give(&stage, "entity id=2 at=%g,0,%g", 8 + (frame % 7) * fabs(side),
                 side * (frame % 5));
        if (frame > 20 && frame % 9 == 0)
            give(&stage, "sound source=2 loudness_db=90");
        step(&stage, frame / 10.0);
        for (size_t i = 0; i < stage.result.event_count; i++)
            ends += stage.result.events[i].kind == EVENT_SENSE &&
                    stage.result.events[i].phase == PHASE_INACTIVE;
        const struct sim_answer beliefs = ask(&stage, "beliefs observer=%d", frame % 2 ? 1 : 3);
        stage.hash = events_hash(stage.hash, beliefs.beliefs, beliefs.belief_count);
    }
    cr_assert_geq(ends, 4);
    stage_close(&stage);
    return stage.hash;
}

Test(beliefs, are_the_same_for_two_hidden_paths)
{
    cr_assert_eq(hide(1, NULL), hide(-0.3, NULL));
    cr_assert_eq(hide(1, "affiliation=enemy min_strength=0.1"),
                 hide(-0.3, "affiliation=enemy min_strength=0.1"));
}

Test(beliefs, keep_an_ally_who_did_harm_through_unrelated_changes)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=1 at=5,0,0");
    give(&stage, "damage victim=1 source=2 amount=25");
    step(&stage, 0);
    cr_assert_eq(first_event(&stage, EVENT_AWARENESS)->awareness, AWARENESS_FULLY_AWARE);
    give(&stage, "entity id=2 tags=medic");
    give(&stage, "profile name=guard sight.range_m=25");
    step(&stage, 0.1);
    cr_assert_eq(ask(&stage, "beliefs observer=1").belief_count, 1);
    stage_close(&stage);
}

Test(beliefs, forecast_their_next_state)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=2 at=10,0,0");
    give(&stage, "evidence observer=1 target=2 tag=disguise ceiling=0.3 duration_s=3");
    step(&stage, 0);
    step(&stage, 1);
    const struct fact *facts = ask(&stage, "explain observer=1 target=2").facts;
    cr_assert_str_eq(fact_at(facts, "next_state")->text, "detected");
    int64_t foretold_us = llround(1e6 + fact_at(facts, "next_state_in_s")->number * 1e6);
    step(&stage, 3.1);
    cr_assert_eq(first_event(&stage, EVENT_STATE)->time_us, foretold_us);
    stage_close(&stage);
}
