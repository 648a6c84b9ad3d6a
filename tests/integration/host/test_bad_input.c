/* A bad item is refused alone, by name and cause; the frame, the world and the link live on. */
#include "game.h"

#include <math.h>

static struct test_daemon daemon_under_test;
static struct host_game game;

static void start(void)
{
    const char *config = scratch_write("config.yaml", "limits: {message_bytes: 1048576}\n");
    daemon_under_test = test_daemon_start(WORDS("--config", config));
    game = game_start(daemon_under_test.host);
    game_step(&game);
    assert_nothing_refused(&game);
}

/* Whatever was refused, the thief stands where it did, and later frames still apply. */
static void finish(void)
{
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    move(&game, THIEF, -8, 0, 0);
    game_step(&game);
    cr_assert_str_eq(sight_history(&game, THIEF), "+-");
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(bad_input, .init = start);

/* The open frame holds one bad item. A good one after it must apply. */
static void assert_refused_alone(const char *verb, const char *subject, const char *cause)
{
    size_t before = count_events(&game, PERCEPT_EVENT_REFUSED);
    uint64_t witness = 1000 + before;
    add_enemy(&game, witness, 9, 0, 1);
    game_step(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_REFUSED), before + 1, "%s: %s", verb, cause);
    percept_event refusal = last_event(&game, PERCEPT_EVENT_REFUSED);
    cr_assert_eq(refusal.id, 0);
    cr_assert_str_eq(refusal.name, verb);
    assert_contains(refusal.text, subject);
    assert_contains(refusal.text, cause);
    cr_assert_str_eq(sight_history(&game, witness), "+");
}

Test(bad_input, an_unknown_id)
{
    move(&game, 404, 1, 0, 0);
    assert_refused_alone("poses", "404", "no such entity");
    percept_host_remove(game.host, 404);
    assert_refused_alone("remove", "404", "no such entity");
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_REFUSED).target, 404);
    percept_host_sound(game.host, 404, 80);
    assert_refused_alone("sound", "404", "no such entity");
    percept_host_damage(game.host, 404, THIEF, 5);
    assert_refused_alone("damage", "404", "no such entity");
    percept_host_entity(game.host, 0);
    assert_refused_alone("entity", "id", "0");
    finish();
}

Test(bad_input, numbers_that_are_no_place_or_direction)
{
    move(&game, THIEF, NAN, 0, 0);
    assert_refused_alone("poses", "2", "NaN");
    percept_set_vector(percept_host_entity(game.host, THIEF), "at", -8, INFINITY, 0);
    assert_refused_alone("entity", "entity 2", "infinity");
    percept_set_vector(percept_host_entity(game.host, THIEF), "at", 1e9, 0, 0);
    assert_refused_alone("entity", "entity 2", "limit");
    percept_set_vector(percept_host_entity(game.host, GUARD), "facing", 0, 0, 0);
    assert_refused_alone("entity", "entity 1", "facing is zero");
    percept_host_poses(game.host, 1, (const uint64_t[]){GUARD}, NULL, (const double[3]){0}, NULL);
    assert_refused_alone("poses", "1", "facing is zero");
    finish();
}

Test(bad_input, settings_that_are_unknown_or_out_of_range)
{
    percept_set_number(percept_host_profile(game.host, "guard"), "sight.rang_m", 1);
    assert_refused_alone("profile", "guard", "did you mean \"sight.range_m\"");
    percept_item *profile = percept_host_profile(game.host, "guard");
    percept_set_number(profile, "sight.range_m", 1);
    percept_set_number(profile, "sight.half_angle_deg", 200);
    assert_refused_alone("profile", "sight.half_angle_deg is 200", "0 to 180");
    percept_set_text(percept_host_profile(game.host, "guard"), "sight.range_m", "1");
    assert_refused_alone("profile", "guard", "sight.range_m");
    percept_set_text(percept_host_entity(game.host, GUARD), "profile", "gaurd");
    assert_refused_alone("entity", "entity 1", "gaurd");
    percept_set_text(percept_host_profile(game.host, "guard"), "extends", "guard");
    assert_refused_alone("profile", "guard", "cycle");
    percept_set_id(percept_host_item(game.host, "entiti"), "id", 5);
    assert_refused_alone("entiti", "entiti", "entity");
    finish();
}

Test(bad_input, one_bad_pose_leaves_the_others)
{
    add_enemy(&game, 3, -8, 0, 0);
    percept_host_poses(game.host, 2, (const uint64_t[]){404, 3}, (const double[]){0, 0, 0, 8, 0, 2},
                       NULL, NULL);
    game_step(&game);
    assert_contains(refusal_of(&game, 1).text, "404");
    cr_assert_str_eq(sight_history(&game, 3), "+");
    finish();
}

Test(bad_input, time_running_backwards)
{
    game_step(&game);
    add_enemy(&game, 3, 8, 0, 2);
    assert_ok(&game, percept_host_submit(game.host, 5));
    game_settle(&game);
    assert_contains(refusal_of(&game, UINT64_MAX).text, "time");
    cr_assert_str_eq(sight_history(&game, 3), "+");
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_SENSE).time_us, TICK_US);
    finish();
}

Test(bad_input, a_frame_or_a_query_over_the_limit)
{
    enum {
        MANY = 50000
    };
    static uint64_t ids[MANY];
    static double at[MANY * 3];
    percept_host_poses(game.host, MANY, ids, at, NULL, NULL);
    assert_status(&game, percept_host_submit(game.host, game.time_us), PERCEPT_INVALID);
    assert_contains(percept_host_error(game.host), "limits.message_bytes is 1048576");

    percept_set_vectors(percept_host_query(game.host, "lines_of_sight", 1), "from", at, MANY);
    ask_pair(&game, "in_range", 2, THIEF);
    cr_assert_eq(game_reply(&game, 2).value, 1);
    assert_contains(refusal_of(&game, 1).text, "limits.message_bytes");
    finish();
}

Test(bad_input, a_null_or_an_absurd_count_leaves_out_only_its_item)
{
    percept_item *thief = add_enemy(&game, THIEF, -8, 0, 0);
    percept_set_text(thief, "name", NULL);
    percept_set_number(thief, "team", 1);
    percept_set_number(percept_host_item(game.host, NULL), "team", 1);
    percept_host_poses(game.host, 1, NULL, NULL, NULL, NULL);
    percept_set_numbers(add_enemy(&game, THIEF, -8, 0, 0), "points", &(double){1}, SIZE_MAX);
    add_enemy(&game, 3, 8, 0, 2);
    assert_status(&game, percept_host_submit(game.host, game.time_us), PERCEPT_INVALID);
    cr_assert_str_eq(percept_host_error(game.host), "entity: name is NULL");
    game_settle(&game);
    assert_nothing_refused(&game);
    cr_assert_str_eq(sight_history(&game, 3), "+");

    percept_set_text(ask_pair(&game, "visible", 9, THIEF), NULL, "");
    game_settle(&game);
    assert_contains(refusal_of(&game, 9).text, "visible: a field's name is NULL");
    finish();
}

Test(bad_input, a_token_needs_a_whole_client_item)
{
    cr_assert_null(percept_host_token(game.host, percept_host_entity(game.host, THIEF)));
    assert_contains(percept_host_error(game.host), "\"client\" item");
    percept_item *client = percept_host_item(game.host, "client");
    percept_set_id(client, "id", 7);
    cr_assert_null(percept_host_token(game.host, client));
    assert_contains(percept_host_error(game.host), "entity");
    percept_set_id(client, "entity", THIEF);
    cr_assert(percept_host_token(game.host, client));
    finish();
}
