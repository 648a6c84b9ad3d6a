/* Sound round posts and over a surface that the game has uploaded. */
#include "unit/sound/site.h"

#define FREE_DB(loudness_db, length_m) ((loudness_db)-20 * log10(length_m))

static double shout(struct sim_stage *stage, struct vec3 at, double loudness_db)
{
    give(stage, "sound at=%g,%g,%g loudness_db=%g", at.x, at.y, at.z, loudness_db);
    step(stage, 0);
    return level_at(stage, 1);
}

Test(spread, costs_three_decibels_wherever_a_narrow_obstacle_stands)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=ear " EARS_ONLY " hearing.spread_m=0.5");
    give(&stage, "entity id=1 profile=ear");
    for (int along = 0; along < 6; along++)
        for (int across = 0; across < 5; across++) {
            double x = 0.2 + 1.9 * along, z = -0.9 + 0.2 * across;
            give_block(&stage, 1, V(x, -5, z), V(x + 0.1, 9, z + 0.98), "");
            cr_assert_float_eq(shout(&stage, V(10, 1.6, 0), 80), 57, 1e-6);
            cr_assert_eq(heard_by(&stage, 1)->position.x, 10);
        }
    cr_assert(strstr(hearing_text(&stage, 1, 0), "3 dB round an obstacle"));
    give_block(&stage, 1, V(5, 1.2, -9), V(5.3, 1.9, 9), "name=beam");
    cr_assert_float_eq(shout(&stage, V(10, 1.6, 0), 80), 57, 1e-6);
    give_block(&stage, 1, V(5, -5, -0.6), V(5.3, 9, 0.6), "");
    cr_assert_float_eq(shout(&stage, V(10, 1.6, 0), 80), 35, 1e-6);
    stage_close(&stage);
}

Test(spread, does_not_step_out_through_the_wall_of_a_cupboard)
{
    struct level level = {0};
    add_mesh(&level);
    add_block(&level, V(9, 0, -0.5), V(2, 2.1, 0.75), 1, add_part(&level, "", ""));
    struct model *cupboard = finish(&level);
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=ear " EARS_ONLY " hearing.spread_m=0.5");
    give(&stage, "entity id=1 profile=ear");
    give(&stage, "occluder id=1 mesh.id=1");
    with_model(&stage, cupboard);
    cr_assert_float_eq(shout(&stage, V(10, 1.6, 0), 80), 35, 1e-6);
    stage_close(&stage);
    model_release(cupboard);
}

/* A wall along x = 5 with doorways at z = 3 and z = -12, on an unbroken floor. */
static struct sim_stage two_doorways(struct sim_options options, const char *routes)
{
    struct sim_stage stage = stage_open(options);
    struct model *floor = floor_model(-10, -15, 20, 15, 0);
    give(&stage, "profile name=ear " EARS_ONLY " hearing.routes=%s", routes);
    give(&stage, "entity id=1 team=1 profile=ear at=1,0,-2");
    give_block(&stage, 1, V(4.9, -1, -11), V(5.1, 4, 2), "name=wall");
    give_block(&stage, 2, V(4.9, -1, 4), V(5.1, 4, 16), "");
    give_block(&stage, 3, V(4.9, -1, -16), V(5.1, 4, -13), "");
    give(&stage, "walkable id=1 mesh.id=1");
    with_model(&stage, floor);
    step(&stage, 0);
    model_release(floor);
    return stage;
}

Test(walkable_routes, take_the_loudest_way_past_doors_as_they_stand)
{
    struct sim_stage stage = two_doorways((struct sim_options){0}, "walkable");
    struct vec3 thief = V(9, 1.6, -2);
    cr_assert_float_eq(shout(&stage, thief, 70), FREE_DB(70, 12) - 3.8, 1);
    cr_assert_lt(vec3_distance(heard_by(&stage, 1)->position, V(5, 1.5, 2.5)), 1);
    cr_assert(strstr(hearing_text(&stage, 1, 0), "corner"));

    give_block(&stage, 4, V(3, 0, 1.9), V(5, 3, 2), "movable=1 name=door");
    cr_assert_float_eq(shout(&stage, thief, 70), FREE_DB(70, 13) - 4, 1.5, "round the open leaf");
    give_block(&stage, 4, V(4.95, 0, 2), V(5.05, 3, 4), "");
    cr_assert_float_eq(shout(&stage, thief, 70), FREE_DB(70, 21) - 5, 1);
    cr_assert_lt(heard_by(&stage, 1)->position.z, -11);
    give_block(&stage, 5, V(4.95, 0, -13), V(5.05, 3, -11), "movable=1");
    cr_assert_float_eq(shout(&stage, thief, 80), FREE_DB(80, 8) - 25, 1e-6);

    give(&stage, "material name=curtain sound_loss_db=2");
    give(&stage, "occluder id=4 material=curtain");
    give(&stage, "occluder id=5 enabled=0");
    cr_assert_float_eq(shout(&stage, thief, 70), FREE_DB(70, 12) - 5.8, 1);
    cr_assert(strstr(hearing_text(&stage, 1, 0), "and through \"door\""));
    stage_close(&stage);
}

Test(walkable_routes, are_off_by_default_and_leave_openings_working)
{
    struct sim_stage stage = two_doorways((struct sim_options){0}, "openings");
    cr_assert_eq(shout(&stage, V(9, 1.6, -2), 70), -INFINITY);
    give(&stage, "profile name=ear hearing.routes=walkable");
    give(&stage, "opening id=1 at=5,1.6,2.2");
    cr_assert_float_eq(shout(&stage, V(9, 1.6, -2), 70), FREE_DB(70, 2 * hypot(4, 4.2)) - 3, 1e-6);
    give(&stage, "remove_walkable id=1");
    cr_assert_float_eq(shout(&stage, V(9, 1.6, -2), 70), FREE_DB(70, 2 * hypot(4, 4.2)) - 3, 1e-6);
    stage_close(&stage);
}

Test(walkable_routes, are_explained_with_losses_that_add_up_even_when_not_heard)
{
    struct sim_stage stage = two_doorways((struct sim_options){0}, "walkable");
    cr_assert_eq(shout(&stage, V(9, 1.6, -2), 50), -INFINITY);
    const struct fact *why =
        fact_at(ask(&stage, "explain observer=1 target=0").facts, "senses/hearing");
    cr_assert_str_eq(facts_find(why, "way")->text, "walkable");
    double sum_db = 0;
    for (const struct fact *loss = facts_find(why, "losses")->first; loss; loss = loss->next)
        sum_db += facts_find(loss, "loss_db")->number;
    cr_assert_float_eq(facts_find(why, "level_db")->number,
                       FREE_DB(50, facts_find(why, "length_m")->number) - sum_db, 1e-6);
    cr_assert_float_eq(sum_db, 3.8, 1);
    stage_close(&stage);
}

/* It deals tasks out to three workers, last first. */
static void run_backwards(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    while (tasks-- > 0)
        task(context, tasks, tasks % workers->count);
}

static void give_bustle(struct sim_stage *stage, struct random *random, int frame)
{
    for (int id = 10; id < 100; id++) {
        struct vec3 at = random_point(random, 14);
        if (frame == 0 || (id + frame) % 9 == 0)
            give(stage, "entity id=%d team=%d profile=ear at=%g,0,%g", id, 1 + id % 2, at.x + 5,
                 at.z);
        if (id < 14 && (id + frame) % 4 == 0)
            give(stage, "entity id=%d team=0 passive_db=%g", id, 55 + at.y);
        if (id % 12 == frame % 12)
            give(stage, "sound source=%d loudness_db=%g", id, 70 + at.y);
    }
    if (frame % 3 == 0)
        give(stage, "occluder id=4 movable=1 box.center=5,1.5,%d box.size=0.1,3,2",
             3 + frame % 2 * 9);
    if (frame % 7 == 0)
        give(stage, "opening id=%d at=5,1.6,%g", 1 + frame % 2,
             frame % 2 ? -12.0 : 2.1 + frame / 30.0);
}

static uint64_t play_bustle(struct sim_options options, bool restores)
{
    struct random random = {5};
    struct sim_stage stage = two_doorways(options, "walkable");
    give(&stage, "profile name=ear affiliation=enemy,neutral hearing.masking=1 "
                 "hearing.spread_m=0.4 hearing.habituation_s=0.5");
    size_t events = 0;
    for (int frame = 0; frame < 30; frame++) {
        give_bustle(&stage, &random, frame);
        step(&stage, frame / 10.0);
        events += count_events(&stage, EVENT_SENSE);
        if (restores)
            restore_with_models(&stage);
    }
    cr_assert_gt(events, 3000);
    uint64_t hash = stage.hash;
    stage_close(&stage);
    return hash;
}

Test(hearing, gives_the_same_events_on_any_workers_and_with_all_that_it_cached_lost)
{
    struct workers workers = {3, run_backwards};
    uint64_t hash = play_bustle((struct sim_options){0}, false);
    cr_assert_eq(play_bustle((struct sim_options){.workers = &workers}, false), hash);
    cr_assert_eq(play_bustle((struct sim_options){.portable = true, .without_caches = true}, true),
                 hash);
}
