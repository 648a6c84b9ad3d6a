/* Recordings that perceptd makes of a game on the public API. */
#include "integration/replay/match.h"

#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char *folder(void)
{
    mkdir(scratch_path("recordings"), 0700);
    return scratch_path("recordings");
}

static const char *only_recording(void)
{
    glob_t found;
    cr_assert_eq(glob(scratch_format("%s/*", folder()), 0, NULL, &found), 0);
    cr_assert_eq(found.gl_pathc, 1);
    const char *path = scratch_format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

Test(daemon, streaming_refusals_and_a_restore_all_replay)
{
    const char *config =
        scratch_write("perceptd.yaml", "profiles: {spare: {}}\nlimits: {entities: 3}\n");
    struct test_daemon daemon = test_daemon_start(WORDS("--record", folder(), "--config", config));
    struct host_game game = game_start(daemon.host);
    percept_set_text(add_enemy(&game, 3, -9, 0, 0), "profile", "spare");
    add_enemy(&game, 4, 9, 0, 0); /* one too many */
    game_steps(&game, 5);
    upload_wall(&game, 7);
    place_mesh(&game, 1, 7, 4, 0, 0);
    game_steps(&game, 5);
    percept_host_query(game.host, "checkpoint", 1);
    percept_event checkpoint = game_reply(&game, 1);
    percept_set_id(percept_host_item(game.host, "remove_occluder"), "id", 1);
    game_steps(&game, 5);
    assert_ok(&game, percept_host_restore(game.host, checkpoint.bytes, checkpoint.byte_count));
    game_settle(&game);
    game.time_us = 10 * TICK_US;
    game_steps(&game, 5);
    cr_expect_eq(count_events(&game, PERCEPT_EVENT_REFUSED), 1);
    game_end(&game);
    test_daemon_stop(&daemon);

    const char *said = succeeded(RUN_PERCEPT("replay", only_recording())).err;
    assert_contains(said, "refused");
    assert_contains(said, "restored");
    assert_contains(said, "20 frames replayed identically");
    assert_contains(succeeded(RUN_PERCEPT("replay", only_recording(), "--explain=1,2", "--json",
                                          "--set=guard.sight.range_m=3"))
                        .out,
                    "out_of_range");
}

Test(daemon, a_killed_daemons_recording_plays)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--record", folder()));
    struct host_game game = game_start(daemon.host);
    game_steps(&game, 30);
    struct stat status;
    while (stat(only_recording(), &status) == 0 && status.st_size < 1000)
        game_step(&game);
    test_daemon_kill(&daemon);
    game_end(&game);
    assert_contains(succeeded(RUN_PERCEPT("replay", only_recording(), "--json")).out, "\"active\"");
}

Test(daemon, a_full_disk_ends_the_recording_and_not_the_match)
{
    struct test_daemon daemon = test_daemon_start(WORDS("--record", folder()));
    cr_assert_eq(prlimit(daemon.process.pid, RLIMIT_FSIZE, &(struct rlimit){8000, 8000}, NULL), 0);
    struct host_game game = game_start(daemon.host);
    while (!strstr(test_daemon_log(&daemon), "the recording stopped"))
        game_steps(&game, 50);
    add_door(&game, 1);
    game_step(&game);
    cr_expect_str_eq(sight_history(&game, THIEF), "+-");
    game_end(&game);
    test_daemon_stop(&daemon);
    assert_contains(succeeded(RUN_PERCEPT("replay", only_recording())).err, "replayed identically");
}
