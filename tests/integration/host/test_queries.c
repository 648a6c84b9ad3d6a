#include "game.h"

#include <jansson.h>

static struct test_daemon daemon_under_test;
static struct host_game game;

enum {
    HIDDEN = 3, /* behind a door */
    FAR = 4
};

static void start(void)
{
    daemon_under_test = test_daemon_start(NULL);
    game = game_start(daemon_under_test.host);
    add_door(&game, 10);
    move(&game, THIEF, 8, 0, 4);
    add_enemy(&game, HIDDEN, 8, 0, 0);
    add_enemy(&game, FAR, 80, 0, 0);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(queries, .init = start, .fini = finish);

static percept_item *ask_of_guard(const char *verb, uint64_t request)
{
    percept_item *query = percept_host_query(game.host, verb, request);
    percept_set_id(query, "observer", GUARD);
    return query;
}

Test(queries, are_answered_after_the_frame_that_they_go_with)
{
    ask_pair(&game, "visible", 1, THIEF);
    ask_pair(&game, "visible", 2, HIDDEN);
    ask_pair(&game, "in_range", 3, HIDDEN);
    ask_pair(&game, "in_range", 4, FAR);
    ask_of_guard("all_in_range", 5);
    game_step(&game);
    cr_assert_eq(game_reply(&game, 1).value, 1);
    cr_assert_str_eq(game_reply(&game, 1).name, "visible");
    cr_assert_eq(game_reply(&game, 2).value, 0);
    cr_assert_eq(game_reply(&game, 3).value, 1);
    cr_assert_eq(game_reply(&game, 4).value, 0);
    percept_event all = game_reply(&game, 5);
    cr_assert(all.is_list && all.id_count == 2 && all.ids[0] == THIEF && all.ids[1] == HIDDEN);
}

Test(queries, beliefs_come_as_rows_before_their_reply)
{
    game_steps(&game, 11);
    ask_of_guard("beliefs", 1);
    cr_assert_eq(game_reply(&game, 1).value, 1);
    percept_event belief = game.events.items[game.events.count - 2];
    cr_assert_eq(belief.kind, PERCEPT_EVENT_BELIEF);
    cr_assert(belief.target == THIEF && belief.state == PERCEPT_STATE_TRACKED && belief.seen);
    cr_assert_gt(belief.value, 0.6);
    cr_assert_eq(belief.position[2], 4);
}

Test(queries, lines_of_sight_come_in_a_batch)
{
    game_step(&game);
    percept_item *query = percept_host_query(game.host, "lines_of_sight", 1);
    percept_set_vectors(query, "from", (const double[]){0, 1, 0, 0, 1, 4}, 2);
    percept_set_vectors(query, "to", (const double[]){8, 1, 0, 8, 1, 4}, 2);
    percept_event reply = game_reply(&game, 1);
    cr_assert(reply.number_count == 2 && reply.numbers[0] == 0 && reply.numbers[1] == 1);
}

Test(queries, a_sensor_can_be_polled_between_its_intervals)
{
    percept_item *profile = percept_host_profile(game.host, "guard");
    percept_set_number(profile, "sensors.near.radius_m", 30);
    percept_set_number(profile, "sensors.near.interval_s", 60);
    percept_set_text(profile, "sensors.near.output", "targets");
    game_step(&game);
    move(&game, FAR, 20, 0, 0);
    game_step(&game);
    percept_set_text(ask_of_guard("sensor", 1), "key", "near");
    percept_event reply = game_reply(&game, 1);
    cr_assert(reply.is_list);
    cr_assert_eq(reply.id_count, 3);
}

Test(queries, explain_names_the_blocker_in_words_or_in_json)
{
    game_step(&game);
    ask_pair(&game, "explain", 1, HIDDEN);
    percept_set_number(ask_pair(&game, "explain", 2, HIDDEN), "json", 1);
    assert_contains(game_reply(&game, 1).text, "sight: blocked by \"cell_door\"");
    json_t *facts = json_loads(game_reply(&game, 2).text, 0, NULL);
    const char *blocker = "";
    cr_assert_eq(json_unpack(facts, "{s{s{ss}}}", "senses", "sight", "blocker", &blocker), 0);
    cr_assert_str_eq(blocker, "cell_door");
    json_decref(facts);
}

Test(queries, a_bad_one_is_refused_alone)
{
    game_step(&game);
    ask_pair(&game, "visible", 1, 404);
    ask_pair(&game, "visibel", 2, THIEF);
    percept_host_query(game.host, "beliefs", 3);
    cr_assert(game_sees(&game, THIEF));
    assert_contains(refusal_of(&game, 1).text, "404");
    assert_contains(refusal_of(&game, 2).text, "visible");
    assert_contains(refusal_of(&game, 3).text, "observer");
}
