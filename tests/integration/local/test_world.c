/* Worlds inside the game's own process, through the public API. */
#include "integration/host/game.h"
#include "integration/support/comma_locale.h"

#include <fenv.h>
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum {
    CROWD = 200, /* enough observers to be shared among workers */
    FIRST_OF_CROWD = 1000,
    WORKERS = 3
};

static size_t count_threads(void)
{
    glob_t found;
    cr_assert_eq(glob("/proc/self/task/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

Test(in_process, one_poll_without_waiting_has_all_results_and_no_thread_starts)
{
    size_t threads = count_threads();
    struct host_game game = game_start("local:");
    for (uint64_t mesh = 1; mesh <= 600; mesh++)
        upload_wall(&game, mesh);
    place_mesh(&game, 9, 600, 4, 0, 10);
    assert_ok(&game, percept_host_submit(game.host, 0));
    ask_pair(&game, "explain", 5, THIEF);
    assert_ok(&game, percept_host_poll(game.host, 0));
    game_take_events(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_MESH_READY), 600);
    cr_assert_str_eq(sight_history(&game, THIEF), "+");
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_REPLY).id, 5);
    cr_assert_eq(count_threads(), threads);
    game_end(&game);
}

static void add_crowd(struct host_game *game)
{
    add_guard_and_thief(game);
    percept_host_profile(game->host, "crowd");
    for (uint64_t i = 0; i < CROWD; i++) {
        percept_item *guard = percept_host_entity(game->host, FIRST_OF_CROWD + i);
        percept_set_text(guard, "profile", "crowd");
        percept_set_number(guard, "team", 1);
        percept_set_vector(guard, "at", -1 - (double)(i % 8), 0, (double)(i / 8 % 32) - 12);
    }
    upload_wall(game, 1);
    place_mesh(game, 9, 1, 4, 0, 3);
}

/* Every event of a short match, with a refusal and an explanation, whose texts hold fractions. The
 * game's own arithmetic is exact, so that its floating-point mode changes nothing that it sends. */
static const char *play(struct host_game *game, const char *address)
{
    game_connect(game, address, "match");
    add_crowd(game);
    for (int frame = 0; frame < 12; frame++) {
        move(game, THIEF, 8, 0, frame * 0.5 - 1.25);
        game_step(game);
    }
    percept_set_number(percept_host_profile(game->host, "crowd"), "sight.range_m", -1.5);
    game_step(game);
    ask_pair(game, "explain", 1, THIEF);
    const char *explained = game_reply(game, 1).text;
    fesetenv(FE_DFL_ENV);
    setlocale(LC_NUMERIC, "C");
    cr_assert_gt(count_events(game, PERCEPT_EVENT_STATE), CROWD / 4);
    const char *whole = scratch_format("%s%s\n%s", transcript(game, 0), explained,
                                       last_event(game, PERCEPT_EVENT_REFUSED).text);
    game_end(game);
    return whole;
}

static const char *play_plainly(const char *address)
{
    struct host_game game = game_create();
    return play(&game, address);
}

Test(in_process, a_daemon_gives_the_same_and_ignores_the_options_that_are_not_for_it)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_create();
    game_option(&game, "threads", 2);
    game_option(&game, "limits.entities", 1);
    percept_set_text(percept_host_options(game.host), "levels", "nowhere");
    cr_assert_str_eq(play(&game, daemon.host), play_plainly("local:"));
    test_daemon_stop(&daemon);
}

static void set_odd_float_mode(void)
{
    fesetround(FE_UPWARD);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush denormals to zero */
#endif
}

Test(in_process, the_games_locale_and_float_mode_change_nothing_and_are_left_alone)
{
    const char *plain = play_plainly("local:");
    use_decimal_comma();
    set_odd_float_mode();
    struct host_game game = game_start("local:");
    game_step(&game);
    game_end(&game);
    cr_assert_eq(fegetround(), FE_UPWARD);
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    cr_assert_str_eq(play_plainly("local:"), plain);
}

Test(in_process, threads_start_when_asked_for_and_end_with_the_world)
{
    size_t threads = count_threads();
    struct host_game game = game_create();
    game_option(&game, "threads", WORKERS);
    game_connect(&game, "local:", "other");
    cr_assert_geq(count_threads(), threads + WORKERS - 1);
    game_end(&game);
    for (int64_t start_ms = now_ms(); count_threads() > threads; sleep_ms(1))
        cr_assert_lt(now_ms() - start_ms, PATIENCE_MS);

    game = game_create();
    game_option(&game, "threads", WORKERS);
    cr_assert_str_eq(play(&game, "local:"), play_plainly("local:"));
}

struct game_job {
    pthread_t thread;
    percept_job job;
    void *argument;
    size_t index;
};

static void *run_job(void *context)
{
    const struct game_job *job = context;
    set_odd_float_mode();
    job->job(job->argument, job->index);
    return NULL;
}

static void run_jobs(void *started, percept_job job, void *argument, size_t count)
{
    struct game_job jobs[WORKERS];
    cr_assert_leq(count, WORKERS);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (struct game_job){.job = job, .argument = argument, .index = i};
        cr_assert_eq(pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(jobs[i].thread, NULL);
    *(size_t *)started += count;
}

Test(in_process, a_lent_job_system_runs_the_senses)
{
    size_t started = 0;
    struct host_game game = game_create();
    percept_jobs jobs = {sizeof jobs, &started, 0, run_jobs};
    assert_status(&game, percept_host_set_jobs(game.host, &jobs), PERCEPT_INVALID);
    jobs.workers = WORKERS;
    assert_ok(&game, percept_host_set_jobs(game.host, &jobs));
    cr_assert_str_eq(play(&game, "local:"), play_plainly("local:"));
    cr_assert_geq(started, 12 * WORKERS);
}

static atomic_long blocks_out, allocations_left;

static void *allocate(void *context, size_t size)
{
    (void)context;
    if (allocations_left-- == 0)
        return NULL;
    blocks_out++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    blocks_out--;
    free(block);
}

/* The first status that is not PERCEPT_OK. */
static percept_status play_briefly(percept_host *host)
{
    percept_status status = percept_host_connect(host, "local:", "match", 0);
    if (status != PERCEPT_OK)
        return status;
    struct host_game game = {.host = host};
    add_guard_and_thief(&game);
    for (int64_t frame = 0; frame < 3 && status == PERCEPT_OK; frame++)
        if ((status = percept_host_submit(host, frame * TICK_US)) == PERCEPT_OK)
            status = percept_host_poll(host, 0);
    return status;
}

Test(in_process, a_lent_allocator_may_refuse_any_block_and_gets_all_back)
{
    struct host_game bystander = game_start("local:");
    percept_allocator lent = {sizeof lent, NULL, allocate, release};
    long refused = 0;
    for (bool finished = false; !finished; refused++) {
        cr_assert_eq(percept_set_allocator(&lent), PERCEPT_OK);
        allocations_left = refused;
        percept_host *host = percept_host_create();
        percept_status status = host ? play_briefly(host) : PERCEPT_NO_MEMORY;
        finished = allocations_left >= 0;
        cr_assert_eq(status, finished ? PERCEPT_OK : PERCEPT_NO_MEMORY, "block %ld: %s", refused,
                     percept_status_name(status));
        allocations_left = -1;
        percept_host_destroy(host);
        cr_assert_eq(blocks_out, 0, "after refusing block %ld", refused);
    }
    cr_assert_gt(refused, 50, "the world's own blocks must come from the game too");
    game_step(&bystander);
    cr_assert_str_eq(sight_history(&bystander, THIEF), "+");
    game_end(&bystander);
}

Test(in_process, a_recording_replays_identically)
{
    struct host_game game = game_create();
    percept_set_text(percept_host_options(game.host), "record_file", scratch_path("match.prec"));
    play(&game, "local:");
    struct outcome replay = RUN_PERCEPT("replay", scratch_path("match.prec"));
    cr_assert_eq(replay.status, 0, "%s", replay.err);
    assert_contains(replay.out, "0.000 s  warden #1 sees thief #2");
    assert_contains(replay.err, "13 frames replayed identically");
}

Test(in_process, levels_load_by_name_from_the_folder_in_the_options)
{
    struct outcome cooked = RUN_PERCEPT("cook", source_path("tests/scenarios/sight/wall.obj"), "-o",
                                        scratch_path("wall.plevel"));
    cr_assert_eq(cooked.status, 0, "%s", cooked.err);
    struct host_game game = game_create();
    percept_set_text(percept_host_options(game.host), "levels", scratch_path(""));
    game_connect(&game, "local:", "match");
    assert_ok(&game, percept_host_load_level(game.host, 1, "wall"));
    assert_ok(&game, percept_host_load_level(game.host, 2, "absent"));
    game_settle(&game);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_MESH_READY).id, 1);
    assert_contains(refusal_of(&game, 2).text, "absent");
    game_end(&game);
}

Test(in_process, options_are_checked_and_limits_hold)
{
    struct host_game game = game_create();
    game_option(&game, "thread", 2);
    assert_status(&game, percept_host_connect(game.host, "local:", "match", 0), PERCEPT_DENIED);
    assert_contains(percept_host_error(game.host), "threads");
    game_end(&game);

    game = game_create();
    game_option(&game, "limits.entities", 1);
    game_connect(&game, "local:", "match");
    add_guard_and_thief(&game);
    game_step(&game);
    assert_contains(last_event(&game, PERCEPT_EVENT_REFUSED).text, "limits.entities");
    game_end(&game);
}
