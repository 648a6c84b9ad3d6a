/* A frame that stays open for long, and what the game was told before a crash or a restore. */
#include "game.h"

static struct test_daemon daemon_under_test;
static struct host_game game;

static void start(void)
{
    daemon_under_test = test_daemon_start(
        WORDS("--host-listen", scratch_format("unix:%s", scratch_path("daemon"))));
    game = game_start(daemon_under_test.host);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(outage, .init = start, .fini = finish);

static void lose_connection(void)
{
    test_daemon_kill(&daemon_under_test);
    assert_status(&game, percept_host_poll(game.host, PATIENCE_MS), PERCEPT_DISCONNECTED);
}

static void hold_tick(void)
{
    assert_status(&game, percept_host_submit(game.host, game.time_us), PERCEPT_DISCONNECTED);
    game.time_us += TICK_US;
}

static void recover(void)
{
    test_daemon_restart(&daemon_under_test);
    game_settle(&game);
    game_step(&game);
}

static size_t lent_bytes, most_lent_bytes;

static void *lend(void *context, size_t size)
{
    (void)context;
    size_t *block = malloc(size + 2 * sizeof *block);
    lent_bytes += *block = size;
    most_lent_bytes = lent_bytes > most_lent_bytes ? lent_bytes : most_lent_bytes;
    return block + 2;
}

static void take_back(void *context, void *block)
{
    (void)context;
    lent_bytes -= ((size_t *)block)[-2];
    free((size_t *)block - 2);
}

/* A door swings, the thief walks, and an arrow is made, heard and removed. */
static void hold_busy_ticks(int count)
{
    for (int i = 0; i < count; i++) {
        uint64_t arrow = 1000 + (uint64_t)(game.time_us / TICK_US);
        percept_set_number(add_door(&game, 10), "enabled", i % 2);
        add_enemy(&game, arrow, -50, 0, 0);
        percept_host_poses(game.host, 2, (uint64_t[]){THIEF, arrow}, (double[]){8, 0, 0, -60, 0, 0},
                           NULL, NULL);
        percept_host_sound(game.host, THIEF, 85);
        percept_host_remove(game.host, arrow - 1);
        hold_tick();
    }
}

Test(outage, the_open_frame_stays_bounded_and_stale_sounds_are_dropped)
{
    add_enemy(&game, 1000, -50, 0, 0);
    game_step(&game);
    lose_connection();
    percept_set_allocator(&(percept_allocator){sizeof(percept_allocator), NULL, lend, take_back});
    hold_busy_ticks(4000);
    size_t early_bytes = most_lent_bytes;
    hold_busy_ticks(36000);
    cr_assert_lt(most_lent_bytes, early_bytes * 3 / 2, "%zu, then %zu", early_bytes,
                 most_lent_bytes);
    recover();

    assert_nothing_refused(&game);
    assert_contains(last_event(&game, PERCEPT_EVENT_WARNING).text, "39990 stale sounds");
    size_t heard = 0;
    array_for(event, &game.events)
        heard += strcmp(event->name, "hearing") == 0;
    cr_assert_eq(heard, 10);
    cr_assert_not(game_sees(&game, THIEF), "the door was shut last");
    percept_item *query = percept_host_query(game.host, "all_in_range", 1);
    percept_set_id(query, "observer", GUARD);
    percept_set_number(query, "radius_m", 100);
    cr_assert_eq(game_reply(&game, 1).id_count, 2, "the thief and the last arrow");
}

Test(outage, a_bad_item_that_waited_is_refused_under_its_own_index)
{
    game_step(&game);
    lose_connection();
    for (int i = 0; i < 40; i++) {
        percept_host_remove(game.host, i == 7 ? 404 : THIEF);
        add_enemy(&game, THIEF, 8, 0, 0);
        hold_tick();
    }
    percept_host_remove(game.host, 405);
    recover();
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_REFUSED), 2);
    cr_assert_eq(refusal_of(&game, 14).target, 404);
    cr_assert_eq(refusal_of(&game, 80).target, 405);
}

Test(outage, evidence_runs_out_at_its_own_time)
{
    add_enemy(&game, 3, -80, 0, 0);
    game_steps(&game, 2);
    percept_item *evidence = percept_host_item(game.host, "evidence");
    percept_set_id(evidence, "observer", GUARD);
    percept_set_id(evidence, "target", 3);
    percept_set_text(evidence, "tag", "radio");
    percept_set_number(evidence, "floor", 0.5);
    percept_set_number(evidence, "duration_s", 4);
    game_steps(&game, 30);
    lose_connection();
    recover();
    game_steps(&game, 11);
    percept_event state = last_event(&game, PERCEPT_EVENT_STATE);
    cr_assert(state.target == 3 && state.state == PERCEPT_STATE_LOST);
    cr_assert_eq(state.time_us, 4200000);
}

static void add_sensor(void)
{
    percept_item *profile = percept_host_profile(game.host, "guard");
    percept_set_number(profile, "sensors.near.radius_m", 10);
    percept_set_text(profile, "sensors.near.output", "count");
}

static percept_event save(void)
{
    percept_host_query(game.host, "checkpoint", game.events.count);
    return game_reply(&game, game.events.count);
}

static void load(percept_event saved)
{
    assert_ok(&game, percept_host_restore(game.host, saved.bytes, saved.byte_count));
    game_settle(&game);
}

Test(outage, a_restore_brings_states_threat_awareness_and_sensors_into_line)
{
    add_sensor();
    move(&game, THIEF, -50, 0, 0);
    game_step(&game);
    percept_event calm = save();
    move(&game, THIEF, 8, 0, 0);
    game_steps(&game, 30);
    percept_event chase = save(), threat = last_event(&game, PERCEPT_EVENT_THREAT);

    load(calm);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_STATE).state, PERCEPT_STATE_EXPIRED);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_THREAT).threat, PERCEPT_THREAT_NONE);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_AWARENESS).awareness, PERCEPT_AWARENESS_UNAWARE);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_SENSOR).value, 0);

    load(chase);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_STATE).state, PERCEPT_STATE_TRACKED);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_THREAT).threat, threat.threat);
    cr_assert_gt(last_event(&game, PERCEPT_EVENT_AWARENESS).awareness,
                 PERCEPT_AWARENESS_SUSPICIOUS);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_SENSOR).value, 1);

    size_t before = game.events.count;
    load(chase);
    cr_assert_eq(game.events.count, before + 1, "only RESTORED comes when nothing differs");
}

Test(outage, a_restore_tells_the_game_only_what_it_subscribed_to)
{
    add_sensor();
    percept_item *subscription = percept_host_item(game.host, "subscribe");
    percept_set_id(subscription, "id", 1);
    percept_set_text(subscription, "kinds", "threat");
    game_steps(&game, 30);
    load(save());
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_STATE) +
                     count_events(&game, PERCEPT_EVENT_AWARENESS) +
                     count_events(&game, PERCEPT_EVENT_SENSOR),
                 0);
    cr_assert_gt(last_event(&game, PERCEPT_EVENT_THREAT).threat, PERCEPT_THREAT_NONE);
}
