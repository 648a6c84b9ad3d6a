/* What changes once there is very much of something: beliefs, squad mates or subscriptions. */
#include "unit/sim/match.h"

static size_t count_matching(const struct sim_stage *stage, enum event_kind kind, const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < stage->result.event_count; i++)
        count += stage->result.events[i].kind == kind && stage->result.events[i].text &&
                 strcmp(stage->result.events[i].text, text) == 0;
    return count;
}

Test(crowds, at_the_limit_the_least_pressing_beliefs_go_with_one_warning)
{
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    limits.beliefs = 1;
    struct sim_stage stage = stage_open((struct sim_options){.limits = &limits});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard");
    for (int id = 10; id < 400; id++)
        give(&stage, "entity id=%d team=0 at=10,0,0", id);
    step(&stage, 0);
    cr_expect_eq(count_events(&stage, EVENT_WARNING), 1);
    give(&stage, "entity id=2 team=2 at=5,0,0");
    for (int id = 10; id < 400; id++)
        give(&stage, "entity id=%d visibility=0.5", id);
    for (int frame = 1; frame <= 30; frame++) {
        step(&stage, frame * 0.1);
        cr_assert_eq(count_events(&stage, EVENT_WARNING), 0);
        if (frame == 10)
            stage_restore(&stage);
    }
    cr_expect_leq(ask(&stage, "beliefs observer=1").belief_count, BELIEF_SHARE_LEAST);
    cr_expect_gt(ask(&stage, "explain observer=1 target=2").value, 0.5);
    stage_close(&stage);
}

/* Everyone but the last watches a thief. Gives the reports that arrive in the sixth second. */
static size_t reports_in_squad_of(int size)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1000 team=2 at=10,0,0");
    for (int id = 1; id <= size; id++)
        give(&stage, "entity id=%d team=1 profile=guard squad=1 facing=%d,0,0", id,
             id < size ? 1 : -1);
    size_t reports = 0;
    for (int frame = 0; frame < 60; frame++) {
        step(&stage, frame * 0.1);
        reports += frame >= 50 ? count_matching(&stage, EVENT_SENSE, "squad") : 0;
    }
    struct sim_answer last = ask(&stage, "explain observer=%d target=1000", size);
    cr_expect_str_eq(fact_at(last.facts, "state")->text, "detected");
    stage_close(&stage);
    return reports;
}

Test(crowds, in_a_squad_of_sixteen_all_report_and_in_a_horde_one_does)
{
    cr_expect_eq(reports_in_squad_of(16), 15 * 15);
    cr_expect_eq(reports_in_squad_of(100), 99);
}

static void give_subscription(struct sim_stage *stage, uint64_t random, int id,
                              const char *observers)
{
    static const char *const kinds[] = {"sense", "state,threat", "awareness", "sense,state"};
    static const char *const filters[] = {"",
                                          "tag=red",
                                          "tag=blue",
                                          "senses=sight",
                                          "senses=scent",
                                          "senses=hearing tag=red",
                                          "affiliation=neutral",
                                          "phases=instant",
                                          "min_level_db=55"};
    unsigned kind = pick(&random, COUNT_OF(kinds)), filter = pick(&random, COUNT_OF(filters));
    give(stage, "subscribe id=%d kinds=%s %s min_strength=%g %s", id, kinds[kind], filters[filter],
         pick(&random, 4) * 0.25, observers);
}

static uint64_t hash_under_subscriptions(uint64_t seed, const char *observers)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard senses.scent.radius_m=3");
    give(&stage, "entity id=1 team=1 profile=guard");
    uint64_t random = seed;
    for (int frame = 0; frame < 60; frame++) {
        int id = 2 + (int)pick(&random, 6);
        double x = between(&random, -5, 20);
        give(&stage, "entity id=%d team=%d tags=%s at=%g,0,0 emits.scent.radius_m=1", id,
             id % 2 * 2, id % 3 ? "red" : "blue", x);
        give(&stage, "sound source=%d loudness_db=70", id);
        give_subscription(&stage, id_mix(random), 1 + frame % (int)(1 + seed), observers);
        try_step(&stage, frame * 0.2);
        cr_assert_eq(count_events(&stage, EVENT_REFUSED), 0, "%s",
                     first_event(&stage, EVENT_REFUSED)->text);
    }
    stage_close(&stage);
    return stage.hash;
}

/* Those that name an observer are tested one by one, and the others through the index. */
Test(crowds, the_index_of_subscriptions_selects_what_testing_each_does)
{
    for (uint64_t seed = 1; seed <= 20; seed++)
        cr_assert_eq(hash_under_subscriptions(seed, ""),
                     hash_under_subscriptions(seed, "observers=1"), "seed %d", (int)seed);
}
