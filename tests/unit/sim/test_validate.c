/* The validator runs after every step of every other test. These show that it can fail. */
#include "sim/state.h"
#include "unit/sim/stage.h"

/* A guard in slot 0 that has been watching a thief in slot 1 for a second. */
static struct sim_stage open_watch(void)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=2 at=5,0,0");
    step(&stage, 0);
    step(&stage, 1);
    cr_assert_null(sim_validate(stage.sim));
    return stage;
}

static void check_caught(struct sim_stage *stage, const char *words)
{
    const char *fault = sim_validate(stage->sim);
    cr_assert(fault && strstr(fault, words), "it said: %s", fault ? fault : "nothing");
    stage_close(stage);
}

Test(validator, catches_a_belief_that_outlives_its_detection)
{
    struct sim_stage stage = open_watch();
    stage.sim->senses.perceivers.items[0].channels.items[0].detections.count = 0;
    check_caught(&stage, "disagrees with its observer's senses");
}

Test(validator, catches_a_stale_awareness)
{
    struct sim_stage stage = open_watch();
    stage.sim->minds.items[0].awareness = AWARENESS_UNAWARE;
    check_caught(&stage, "awareness");
}

Test(validator, catches_a_missed_wake)
{
    struct sim_stage stage = open_watch();
    stage.sim->minds.items[0].keys.items[0].wake_us = 1;
    check_caught(&stage, "would be missed");
}

Test(validator, keeps_a_checkpoint_that_breaks_an_invariant_from_loading)
{
    struct sim_stage stage = open_watch();
    stage.sim->minds.items[0].awareness = AWARENESS_UNAWARE;
    byte_array bytes = {0};
    struct error error;
    sim_save(stage.sim, &bytes);
    cr_assert_null(sim_load(&stage.options, bytes.items, bytes.count, NULL, 0, &error));
    cr_assert(strstr(error.message, "awareness"), "%s", error.message);
    array_free(&bytes);
    stage_close(&stage);
}
