/* Meshes that change under their ids: in a running match, and between a save and its restore. */
#include "game.h"

enum {
    WALL = 10, /* an occluder between the guard and the thief */
    CHUNK = 7  /* its mesh */
};

/* What is left of upload_wall's wall once it has been dug down. */
static void upload_stump(struct host_game *game, uint64_t mesh)
{
    static const double vertices[] = {0, 0, -2, 0, 0, 2, 0, 0.1, 2};
    static const uint32_t indices[] = {0, 1, 2};
    assert_ok(game, percept_host_upload_triangles(game->host, mesh, vertices, 3, indices, 1));
}

static struct host_game start_walled(const struct test_daemon *daemon)
{
    struct host_game game = game_start(daemon->host);
    upload_wall(&game, CHUNK);
    place_mesh(&game, WALL, CHUNK, 5, 0, 0);
    game_step(&game);
    cr_assert_not(game_sees(&game, THIEF));
    return game;
}

static percept_event save(struct host_game *game)
{
    percept_host_query(game->host, "checkpoint", 1);
    return game_reply(game, 1);
}

static struct host_game start_empty(const struct test_daemon *daemon)
{
    struct host_game game = game_create();
    game_connect(&game, daemon->host, "later");
    return game;
}

static void restore(struct host_game *game, percept_event saved)
{
    assert_ok(game, percept_host_restore(game->host, saved.bytes, saved.byte_count));
    game_settle(game);
    game->time_us = last_event(game, PERCEPT_EVENT_RESTORED).time_us + TICK_US;
}

static void finish(struct test_daemon *daemon, struct host_game *game, struct host_game *other)
{
    assert_nothing_refused(game);
    game_end(game);
    if (other)
        game_end(other);
    test_daemon_stop(daemon);
}

Test(geometry_changes, uploading_over_a_placed_mesh_takes_effect_in_the_next_frame)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = start_walled(&daemon);
    upload_stump(&game, CHUNK);
    game_step(&game);
    cr_expect_str_eq(sight_history(&game, THIEF), "+");
    upload_wall(&game, CHUNK);
    game_step(&game);
    cr_expect_str_eq(sight_history(&game, THIEF), "+-");
    cr_expect_eq(count_events(&game, PERCEPT_EVENT_WARNING), 0);
    finish(&daemon, &game, NULL);
}

Test(geometry_changes, an_id_that_is_released_and_used_again_leaves_what_it_placed)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = start_walled(&daemon);
    assert_ok(&game, percept_host_release_mesh(game.host, CHUNK));
    for (int i = 0; i < 2; i++) {
        upload_stump(&game, CHUNK);
        game_step(&game);
    }
    restore(&game, save(&game));
    cr_expect_not(game_sees(&game, THIEF));
    finish(&daemon, &game, NULL);
}

Test(geometry_changes, a_changed_mesh_is_taken_as_it_is_now_even_if_its_twin_is_unchanged)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game first = start_walled(&daemon), game = start_empty(&daemon);
    upload_stump(&game, CHUNK);
    upload_wall(&game, CHUNK + 1);
    restore(&game, save(&first));
    assert_contains(last_event(&game, PERCEPT_EVENT_WARNING).text,
                    "mesh 7 of occluder 10 has changed");
    cr_expect(game_sees(&game, THIEF));
    finish(&daemon, &game, &first);
}

Test(geometry_changes, meshes_that_were_only_renumbered_are_found_by_their_contents)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game first = start_walled(&daemon), game = start_empty(&daemon);
    upload_stump(&first, CHUNK + 1);
    place_mesh(&first, WALL + 1, CHUNK + 1, -5, 0, 0);
    game_step(&first);
    upload_stump(&game, CHUNK);
    upload_wall(&game, CHUNK + 1);
    restore(&game, save(&first));
    game_step(&game);
    cr_expect_not(game_sees(&game, THIEF));
    cr_expect_eq(count_events(&game, PERCEPT_EVENT_WARNING), 0);
    finish(&daemon, &game, &first);
}

Test(geometry_changes, an_occluder_waits_for_a_missing_mesh_through_edits_and_saves)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game first = start_walled(&daemon), game = start_empty(&daemon);
    restore(&game, save(&first));
    assert_contains(last_event(&game, PERCEPT_EVENT_WARNING).text,
                    "mesh 7 of occluder 10 has not been uploaded");
    percept_set_text(percept_host_occluder(game.host, WALL), "name", "wall");
    game_step(&game);
    restore(&game, save(&game));
    cr_expect(game_sees(&game, THIEF));
    upload_wall(&game, CHUNK);
    game_step(&game);
    cr_expect_not(game_sees(&game, THIEF));
    finish(&daemon, &game, &first);
}

Test(geometry_changes, a_recording_has_the_uploads_and_the_meshes_that_a_restore_took)
{
    const char *path = scratch_path("dug.prec");
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game first = start_walled(&daemon), game = game_create();
    percept_set_text(percept_host_options(game.host), "record_file", path);
    game_connect(&game, daemon.host, "later");
    upload_stump(&game, CHUNK);
    restore(&game, save(&first));
    game_step(&game);
    upload_wall(&game, CHUNK);
    game_step(&game);
    cr_expect_str_eq(sight_history(&game, THIEF), "+-");
    finish(&daemon, &game, &first);
    struct outcome replayed = RUN_PERCEPT("replay", path);
    cr_expect_eq(replayed.status, 0, "%s", replayed.err);
    assert_contains(replayed.out, "by sight: occluded");
}

static void set_up_dug(struct host_game *game)
{
    upload_stump(game, CHUNK);
}

Test(geometry_changes, digging_before_a_crash_loses_no_belief)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    upload_wall(&game, CHUNK);
    place_mesh(&game, WALL, CHUNK, 5, 0, 0);
    percept_item *hunch = percept_host_item(game.host, "confidence");
    percept_set_id(hunch, "observer", GUARD);
    percept_set_id(hunch, "target", THIEF);
    percept_set_number(hunch, "value", 0.9);
    game_step(&game);
    set_up_dug(&game);
    game_step(&game);
    game.set_up = set_up_dug;
    game_lose_daemon(&game, &daemon);
    game_step(&game);
    ask_pair(&game, "explain", 2, THIEF);
    cr_expect_gt(game_reply(&game, 2).value, 0.8);
    cr_expect(game_sees(&game, THIEF));
    finish(&daemon, &game, NULL);
}

/* Its checkpoint is many slices long. */
static void add_throng(struct host_game *game)
{
    for (uint64_t i = 0; i < 100; i++) {
        add_enemy(game, 1000 + i, 8, 0, 0);
        percept_item *guard = percept_host_entity(game->host, 2000 + i);
        percept_set_text(guard, "profile", "guard");
        percept_set_number(guard, "team", 1);
    }
}

Test(checkpoints, a_large_one_is_sent_over_many_frames_and_holds_the_frame_it_began_in)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_create();
    game_option(&game, "checkpoint_interval_s", 6);
    game_connect(&game, daemon.host, "match");
    add_guard_and_thief(&game);
    add_throng(&game);
    game_steps(&game, 115);
    game.set_up = add_guard_and_thief;
    game_lose_daemon(&game, &daemon);
    game_step(&game);
    cr_expect_eq(last_event(&game, PERCEPT_EVENT_RESTORED).time_us, 60 * TICK_US);
    finish(&daemon, &game, NULL);
}
