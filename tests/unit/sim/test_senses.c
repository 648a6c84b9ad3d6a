/* What the senses cost, and what they say of themselves. */
#include "unit/sim/match.h"

static struct sim_stage guard_and_target(const char *profile)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard " PLAIN_SIGHT " %s", profile);
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=2 at=8,0,0 passive_db=70");
    return stage;
}

Test(rays, none_are_cast_by_a_dormant_observer)
{
    struct sim_stage stage =
        guard_and_target("sensors.shot.radius_m=20 sensors.shot.line_of_sight=1");
    step(&stage, 0);
    cr_assert_geq(stage.result.stats.rays, 3);
    give(&stage, "entity id=1 dormant=1");
    for (int second = 1; second < 4; second++) {
        give(&stage, "sound source=2 loudness_db=100");
        step(&stage, second);
        cr_assert_eq(stage.result.stats.rays, 0);
    }
    stage_close(&stage);
}

Test(rays, none_are_cast_by_an_on_demand_observer_that_nothing_names)
{
    struct sim_stage stage = guard_and_target("on_demand=1");
    give(&stage, "subscribe id=1");
    step(&stage, 0);
    cr_assert_eq(stage.result.stats.rays, 0);
    give(&stage, "subscribe id=2 observers=1");
    step(&stage, 1);
    cr_assert_geq(stage.result.stats.rays, 3);
    give(&stage, "unsubscribe id=2");
    step(&stage, 2);
    cr_assert_eq(stage.result.stats.rays, 0);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->reason, REASON_DISABLED);
    stage_close(&stage);
}

/* Counts the frames until all 1,000 pairs have given an event of that phase. */
static int frames_until_all(struct sim_stage *stage, enum phase phase, int *frame)
{
    int first = *frame;
    for (size_t events = 0; events < 1000; ++*frame) {
        cr_assert_lt(*frame - first, 100);
        step(stage, *frame / 30.0);
        cr_assert_leq(stage->result.stats.rays, 100);
        for (size_t i = 0; i < stage->result.event_count; i++) {
            const struct event *event = &stage->result.events[i];
            if (event->kind == EVENT_SENSE && event->phase != phase)
                cr_assert_fail("a pair that was not checked was taken for %s",
                               phase_names[event->phase]);
            events += event->kind == EVENT_SENSE;
        }
    }
    return *frame - first;
}

static void check_budget(int observers)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "world ray_budget=100");
    give(&stage, "profile name=guard " PLAIN_SIGHT);
    for (int i = 1; i <= observers; i++)
        give(&stage, "entity id=%d team=1 profile=guard at=0,0,%g", i, i / 1000.0);
    for (int i = 1; i <= 1000 / observers; i++)
        give(&stage, "entity id=%d team=2 points=1.6 at=10,0,%g", 2000 + i, i / 1000.0);
    int frame = 0;
    cr_assert_leq(frames_until_all(&stage, PHASE_ACTIVE, &frame), 20);
    for (int idle = 0; idle < 25; idle++) {
        step(&stage, frame++ / 30.0);
        cr_assert_eq(count_events(&stage, EVENT_SENSE), 0);
    }
    cr_assert_eq(stage.result.stats.deferred_pairs, 900);
    cr_assert(stage.result.stats.oldest_sample_us > 0 &&
              stage.result.stats.oldest_sample_us < 20 * 33334);
    give(&stage, "occluder id=1 box.center=5,0,0 box.size=1,50,50");
    cr_assert_leq(frames_until_all(&stage, PHASE_INACTIVE, &frame), 20);
    stage_close(&stage);
}

Test(ray_budget, checks_a_thousand_pairs_within_twenty_frames)
{
    check_budget(1);
    check_budget(40);
    check_budget(1000);
}

Test(ray_budget, lets_a_pair_through_that_is_larger_than_the_budget)
{
    struct sim_stage stage = guard_and_target("hearing.enabled=0");
    give(&stage, "world ray_budget=1");
    step(&stage, 0);
    cr_assert_eq(count_events(&stage, EVENT_SENSE), 1);
    stage_close(&stage);
}

/* A row of 10 m rooms, whose doorways are at alternate ends so that sound must zigzag. */
static uint64_t rays_for_a_sound(int rooms, double *level_db)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "profile name=guard sight.enabled=0");
    give(&stage, "material name=default sound_loss_db=60");
    for (int i = 1; i <= rooms; i++) {
        give(&stage, "occluder id=%d box.center=%d,0,%d box.size=0.2,20,18", i, 10 * i,
             i % 2 ? -6 : 6);
        give(&stage, "opening id=%d at=%d,1.6,%d", i, 10 * i, i % 2 ? 4 : -4);
    }
    give(&stage, "entity id=1 team=1 profile=guard at=25,0,0");
    give(&stage, "entity id=2 team=2 at=5,0,0");
    give(&stage, "sound source=2 loudness_db=72");
    step(&stage, 0);
    *level_db = first_event(&stage, EVENT_SENSE)->extra->level_db;
    uint64_t rays = stage.result.stats.rays;
    stage_close(&stage);
    return rays;
}

Test(hearing, costs_the_same_among_500_openings_as_among_20)
{
    double few_db, many_db;
    cr_assert_eq(rays_for_a_sound(500, &many_db), rays_for_a_sound(20, &few_db));
    cr_assert_eq(many_db, few_db);
    cr_assert_float_eq(many_db, 72 - 20 * log10(2 * hypot(5, 4) + hypot(10, 8)) - 6, 1e-9);
}

enum {
    OPENINGS = 7,
    SOURCE = OPENINGS,
    EAR,
    PLACES
};

struct maze {
    struct vec3 places[PLACES];
    bool clear[PLACES][PLACES];
    double losses_db[OPENINGS];
};

static double loudest_of_all_routes(const struct maze *maze, int from, unsigned used,
                                    double length_m, double loss_db)
{
    double best_db = -INFINITY;
    if (from != SOURCE && maze->clear[from][EAR])
        best_db =
            100 -
            20 * log10(fmax(1, length_m + vec3_distance(maze->places[from], maze->places[EAR]))) -
            loss_db;
    for (int next = 0; next < OPENINGS; next++)
        if (!(used >> next & 1) && maze->clear[from][next])
            best_db =
                fmax(best_db, loudest_of_all_routes(
                                  maze, next, used | 1U << next,
                                  length_m + vec3_distance(maze->places[from], maze->places[next]),
                                  loss_db + maze->losses_db[next]));
    return best_db;
}

static void build_maze(struct sim_stage *stage, struct maze *maze, uint64_t *random)
{
    give(stage, "profile name=guard sight.enabled=0 touch.enabled=0 hearing.threshold_db=0");
    give(stage, "material name=default sound_loss_db=200");
    for (int i = 0; i < PLACES; i++) {
        double x = round(between(random, -20, 20)), z = round(between(random, -20, 20));
        maze->places[i] = (struct vec3){x + 0.5, 1.6, z + 0.5};
        give(stage, "occluder id=%d box.center=%g,0,%g box.size=%s", 100 + i, z, -x,
             i % 2 ? "0.1,9,16.3" : "16.3,9,0.1");
        if (i >= OPENINGS)
            continue;
        /* Its door is far away, where it adds a loss and blocks nothing. */
        maze->losses_db[i] = 3 + pick(random, 8);
        give(stage, "material name=m%d sound_loss_db=%g", i, maze->losses_db[i] - 3);
        give(stage, "occluder id=%d material=m%d sphere.center=0,900,0 sphere.radius_m=1", i + 1,
             i);
        give(stage, "opening id=%d door=%d at=%g,1.6,%g", i + 1, i + 1, x + 0.5, z + 0.5);
    }
    give(stage, "entity id=1 team=1 profile=guard at=%g,0,%g", maze->places[EAR].x,
         maze->places[EAR].z);
    give(stage, "entity id=2 team=2 at=%g,0,%g", maze->places[SOURCE].x, maze->places[SOURCE].z);
    step(stage, 0);
    for (int i = 0; i < PLACES; i++)
        for (int j = 0; j < PLACES; j++)
            maze->clear[i][j] =
                ask(stage, "lines_of_sight from=@%g,1.6,%g to=@%g,1.6,%g", maze->places[i].x,
                    maze->places[i].z, maze->places[j].x, maze->places[j].z)
                    .numbers[0] > 0;
}

Test(hearing, takes_the_loudest_of_all_routes)
{
    int routed = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        struct sim_stage stage = stage_open((struct sim_options){0});
        struct maze maze;
        uint64_t random = seed;
        build_maze(&stage, &maze, &random);
        double expected_db =
            maze.clear[SOURCE][EAR] ? NAN : loudest_of_all_routes(&maze, SOURCE, 0, 0, 0);
        /* The second sound meets what the first left in the cache. */
        for (int second = 1; second <= 2 && !isnan(expected_db); second++) {
            give(&stage, "sound source=2 loudness_db=100");
            step(&stage, second);
            const struct event *heard = first_event(&stage, EVENT_SENSE);
            cr_assert_eq(heard != NULL, expected_db > 0, "seed %d", (int)seed);
            if (heard)
                cr_assert_float_eq(heard->extra->level_db, expected_db, 1e-9, "seed %d", (int)seed);
            routed += heard != NULL;
        }
        stage_close(&stage);
    }
    cr_assert_gt(routed, 50);
}

Test(explain, names_the_blocker_with_the_numbers)
{
    struct sim_stage stage = guard_and_target("");
    give(&stage, "occluder id=1 name=cell_door box.center=5,1.25,0 box.size=0.1,2.5,2");
    give(&stage, "sound source=2 loudness_db=60");
    step(&stage, 0);
    const struct fact *facts = ask(&stage, "explain observer=1 target=2").facts;
    cr_assert_str_eq(
        fact_at(facts, "senses/sight/text")->text,
        "sight: blocked by \"cell_door\" at 4.95 m (3 of 3 points; 8.0 m of 20 m, 0° of 45°)");
    cr_assert_str_eq(fact_at(facts, "senses/sight/reason")->text, "occluded");
    cr_assert_str_eq(fact_at(facts, "senses/hearing/text")->text,
                     "hearing: not heard: its sound arrives at 16.9 dB and needs over 30 dB "
                     "(60 dB, less 18.1 dB over 8.0 m and 25 dB through \"cell_door\")");
    cr_assert_str_eq(fact_at(facts, "senses/touch/text")->text,
                     "touch: the bodies are 7.20 m apart");
    stage_close(&stage);
}

Test(explain, does_not_claim_an_old_sound_that_the_ear_has_since_come_near_to)
{
    struct sim_stage stage = guard_and_target("");
    give(&stage, "entity id=2 passive_db=");
    give(&stage, "sound source=2 loudness_db=45");
    step(&stage, 0);
    give(&stage, "entity id=1 at=7,0,0");
    step(&stage, 0.5);
    const struct fact *why =
        fact_at(ask(&stage, "explain observer=1 target=2").facts, "senses/hearing");
    cr_assert_eq(fact_at(why, "sensed")->number, 0);
    cr_assert(strstr(fact_at(why, "text")->text,
                     "not heard: its sound was 0.50 s ago; made now, it arrives at 45.0 dB"));
    give(&stage, "sound source=2 loudness_db=45");
    step(&stage, 1);
    give(&stage, "entity id=1 at=-500,0,0");
    step(&stage, 2);
    why = fact_at(ask(&stage, "explain observer=1 target=2").facts, "senses/hearing");
    cr_assert_eq(fact_at(why, "strength")->number, 0.5);
    stage_close(&stage);
}

Test(pain, that_has_faded_stays_gone_when_its_rate_is_edited)
{
    struct sim_stage stage = guard_and_target("");
    give(&stage, "pain_type name=flash effects.sight=1");
    give(&stage, "pain id=1 name=flash");
    step(&stage, 0);
    give(&stage, "pain_type name=flash fade_per_s=0.01");
    step(&stage, 60);
    cr_assert_eq(ask(&stage, "visible observer=1 target=2").value, 1);
    stage_close(&stage);
}

Test(subscriptions, tell_that_a_threat_ends_with_its_belief)
{
    struct sim_stage stage = guard_and_target("");
    give(&stage, "subscribe id=1 kinds=threat min_threat=high");
    give(&stage, "damage victim=1 source=2 amount=50");
    step(&stage, 0);
    cr_assert_eq(first_event(&stage, EVENT_THREAT)->threat, THREAT_CRITICAL);
    give(&stage, "remove id=2");
    step(&stage, 1);
    cr_assert_eq(stage.result.event_count, 1);
    cr_assert_eq(first_event(&stage, EVENT_THREAT)->threat, THREAT_NONE);
    stage_close(&stage);
}

Test(subscriptions, tell_of_a_sense_once_it_is_strong_enough)
{
    struct sim_stage stage = guard_and_target("hearing.enabled=0");
    give(&stage, "entity id=2 visibility=0.2");
    give(&stage, "subscribe id=1 kinds=sense min_strength=0.5");
    step(&stage, 0);
    cr_assert_eq(stage.result.event_count, 0);
    give(&stage, "entity id=2 visibility=0.6");
    step(&stage, 1);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->phase, PHASE_ACTIVE);
    give(&stage, "subscribe id=1 kinds=sensor");
    give(&stage, "remove id=2");
    step(&stage, 2);
    cr_assert_eq(stage.result.event_count, 1);
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->reason, REASON_REMOVED);
    stage_close(&stage);
}

static double sight_along_x(struct sim_stage *stage, double y, double z)
{
    return ask(stage, "lines_of_sight from=@0,%f,%f to=@10,%f,%f", y, z, y, z).numbers[0];
}

Test(occluders, of_every_shape_keep_it_through_a_checkpoint)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    give(&stage, "occluder id=1 capsule.center=5,0,0 capsule.radius_m=1 capsule.height_m=4");
    give(&stage, "occluder id=2 cylinder.center=5,0,10 cylinder.radius_m=1 cylinder.height_m=4");
    give(&stage, "occluder id=3 hull.points=@0,0,-1,0,0,1,1,0,0,0,1,0");
    step(&stage, 0);
    give(&stage, "occluder id=3 hull.at=5,0,20 hull.scale=1,2,1");
    step(&stage, 1);
    stage_restore(&stage);
    for (int z = 0; z <= 20; z += 10) {
        cr_expect_eq(sight_along_x(&stage, 1.9, z), 0);
        cr_expect_eq(sight_along_x(&stage, 2.1, z), 1);
        cr_expect_eq(sight_along_x(&stage, 1.9, z + 0.9), z != 10);
    }
    stage_close(&stage);
}
