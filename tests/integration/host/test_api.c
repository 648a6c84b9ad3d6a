/* What the library promises whatever the simulation does. */
#include "game.h"
#include "sim/world/event.h"

#include <locale.h>
#include <stdatomic.h>

static atomic_size_t allocations;

/* The linker sends the library's calls here. */
#define COUNTED(name, parameters, arguments)                                                       \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *counted_##name parameters __asm__("__wrap_" #name);                                      \
    void *counted_##name parameters                                                                \
    {                                                                                              \
        allocations++;                                                                             \
        return real_##name arguments;                                                              \
    }

COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *block, size_t size), (block, size))

enum {
    CROWD = 500
};

/* Gives how many events came. */
static size_t play_crowd(struct host_game *game, int frames)
{
    static uint64_t ids[CROWD];
    static double at[CROWD][3];
    size_t events = 0;
    for (int frame = 0; frame < frames; frame++) {
        for (size_t i = 0; i < CROWD; i++) {
            ids[i] = 100 + i;
            at[i][0] = i < 20 && frame % 2 ? 10 : -50;
        }
        percept_host_poses(game->host, CROWD, ids, at[0], NULL, NULL);
        percept_host_sound(game->host, THIEF, 70);
        ask_pair(game, "visible", 1, THIEF);
        game->time_us += TICK_US;
        if (percept_host_submit(game->host, game->time_us) != PERCEPT_OK ||
            percept_host_poll(game->host, PATIENCE_MS) != PERCEPT_OK)
            return 0;
        percept_event event = {.size = sizeof event};
        while (percept_host_next_event(game->host, &event))
            events++;
    }
    return events;
}

Test(api, a_steady_frame_allocates_nothing)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_create();
    /* A checkpoint that is larger than any before it does take memory. */
    game_option(&game, "checkpoint_interval_s", 0);
    game_connect(&game, daemon.host, "match");
    add_guard_and_thief(&game);
    for (uint64_t i = 0; i < CROWD; i++)
        add_enemy(&game, 100 + i, -50, 0, 0);
    size_t at_start = allocations;
    play_crowd(&game, 40);
    size_t when_warm = allocations;
    size_t events = play_crowd(&game, 40), at_end = allocations;
    cr_assert_gt(when_warm, at_start);
    cr_assert_geq(events, 40 * 20);
    cr_assert_eq(at_end, when_warm);
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(api, an_event_is_filled_as_far_as_its_size_says)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    ask_pair(&game, "visible", 7, THIEF);
    assert_ok(&game, percept_host_submit(game.host, 0));
    assert_ok(&game, percept_host_poll(game.host, PATIENCE_MS));

    percept_event unset = {0};
    cr_assert_not(percept_host_next_event(game.host, &unset));
    assert_contains(percept_host_error(game.host), "event.size");

    percept_event older = {.size = offsetof(percept_event, emitter), .emitter = 77};
    cr_assert(percept_host_next_event(game.host, &older));
    cr_assert_eq(older.target, THIEF);
    cr_assert_eq(older.emitter, 77);
    cr_assert_eq(older.size, offsetof(percept_event, emitter));

    struct {
        percept_event known;
        uint64_t added;
    } newer = {.known.size = sizeof newer, .added = 77};
    cr_assert(percept_host_next_event(game.host, &newer.known));
    cr_assert_eq(newer.known.observer, GUARD);
    cr_assert_eq(newer.added, 0);
    cr_assert_eq(newer.known.size, sizeof newer);
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(api, events_wait_for_the_game_across_polls)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    for (int frame = 0; frame < 6; frame++) {
        move(&game, THIEF, frame % 2 ? -8 : 8, 0, 0);
        assert_ok(&game, percept_host_submit(game.host, frame * TICK_US));
        assert_ok(&game, percept_host_poll(game.host, PATIENCE_MS));
    }
    game_take_events(&game);
    cr_assert_str_eq(sight_history(&game, THIEF), "+-+-+-");
    game_end(&game);
    test_daemon_stop(&daemon);
}

Test(api, a_sound_brings_its_level_and_tags)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct host_game game = game_start(daemon.host);
    move(&game, THIEF, -10, 0, 0);
    percept_set_texts(percept_host_sound(game.host, THIEF, 70), "tags", WORDS("step", "mud"), 2);
    game_step(&game);
    percept_event heard = last_event(&game, PERCEPT_EVENT_SENSE);
    cr_assert_str_eq(heard.name, "hearing");
    cr_assert_eq(heard.phase, PERCEPT_PHASE_INSTANT);
    cr_assert_float_eq(heard.level_db, 50, 0.01);
    cr_assert_eq(heard.tag_count, 2);
    cr_assert_str_eq(heard.tags[1], "mud");

    percept_host_damage(game.host, GUARD, THIEF, 10);
    game_step(&game);
    cr_assert_str_eq(last_event(&game, PERCEPT_EVENT_SENSE).name, "damage");
    cr_assert_float_eq(last_event(&game, PERCEPT_EVENT_SENSE).value, 0.7, 1e-6);
    game_end(&game);
    test_daemon_stop(&daemon);
}

static void use_decimal_commas(void)
{
    const char *source = scratch_write("comma.def", "LC_NUMERIC\ndecimal_point \",\"\n"
                                                    "thousands_sep \".\"\ngrouping 3\n"
                                                    "END LC_NUMERIC\n");
    struct outcome made =
        run_program(WORDS("localedef", "-c", "-i", source, scratch_path("comma")));
    setenv("LOCPATH", scratch_path(""), 1);
    cr_assert(setlocale(LC_NUMERIC, "comma"), "localedef: %s", made.err);
    cr_assert_str_eq(scratch_format("%.1f", 1.5), "1,5");
}

Test(api, a_locale_with_decimal_commas_changes_nothing)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    use_decimal_commas();
    struct host_game game = game_create();
    game_option(&game, "hang_timeout_s", 30.5);
    game_connect(&game, daemon.host, "match");
    add_guard_and_thief(&game);
    move(&game, THIEF, 8.25, 0, 0.5);
    percept_set_number(percept_host_profile(game.host, "guard"), "sight.half_angle_deg", 200.5);
    game_step(&game);
    percept_event seen = last_event(&game, PERCEPT_EVENT_SENSE);
    cr_assert(seen.position[0] == 8.25 && seen.position[2] == 0.5);
    assert_contains(refusal_of(&game, 4).text, "200.5");
    setlocale(LC_NUMERIC, "C");
    game_end(&game);
    test_daemon_stop(&daemon);
}

#define ASSERT_NAMES_AGREE(function, type, names)                                                  \
    do {                                                                                           \
        int value = 0;                                                                             \
        for (; (names)[value]; value++)                                                            \
            cr_assert_str_eq(function((type)value), (names)[value]);                               \
        cr_assert_str_eq(function((type)value), "unknown");                                        \
    } while (0)

Test(api, names_agree_with_the_simulation)
{
    ASSERT_NAMES_AGREE(percept_phase_name, percept_phase, phase_names);
    ASSERT_NAMES_AGREE(percept_reason_name, percept_reason, reason_names);
    ASSERT_NAMES_AGREE(percept_state_name, percept_state, state_names);
    ASSERT_NAMES_AGREE(percept_threat_name, percept_threat, threat_names);
    ASSERT_NAMES_AGREE(percept_awareness_name, percept_awareness, awareness_names);
    cr_assert_str_eq(percept_status_name(PERCEPT_NO_MEMORY), "no_memory");
    cr_assert_str_eq(percept_status_name((percept_status)-1), "unknown");
}

Test(api, calls_before_connecting_say_so)
{
    struct host_game game = game_create();
    assert_status(&game, percept_host_poll(game.host, PATIENCE_MS), PERCEPT_INVALID);
    assert_status(&game, percept_host_release_mesh(game.host, 1), PERCEPT_INVALID);
    assert_status(&game, percept_host_restore(game.host, "x", 1), PERCEPT_INVALID);
    assert_status(&game, percept_host_relay(game.host, 1, "x", 1), PERCEPT_INVALID);
    cr_assert_null(percept_host_token(game.host, percept_host_item(game.host, "client")));
    assert_contains(percept_host_error(game.host), "percept_host_connect");
    game_end(&game);
}

struct lent_heap {
    size_t allocated, released;
};

static void *lend(void *context, size_t size)
{
    ((struct lent_heap *)context)->allocated++;
    return real_malloc(size);
}

static void take_back(void *context, void *block)
{
    ((struct lent_heap *)context)->released++;
    free(block);
}

Test(api, a_lent_allocator_serves_every_block_and_gets_each_back)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct lent_heap heap = {0};
    percept_allocator allocator = {sizeof allocator, &heap, lend, NULL};
    cr_assert_eq(percept_set_allocator(&allocator), PERCEPT_INVALID);
    allocator.release = take_back;
    cr_assert_eq(percept_set_allocator(&allocator), PERCEPT_OK);

    size_t before = allocations;
    struct host_game game = {.host = percept_host_create()};
    assert_ok(&game, percept_host_connect(game.host, daemon.host, "match", PATIENCE_MS));
    add_guard_and_thief(&game);
    cr_assert_gt(play_crowd(&game, 3), 0);
    cr_assert_eq(allocations, before, "the C library's heap was used");

    /* Blocks go back where they came from, even when they grow after a change. */
    percept_set_allocator(NULL);
    for (uint64_t id = 100; id < 100 + CROWD; id++)
        add_enemy(&game, id, 5, 0, 0);
    cr_assert_gt(play_crowd(&game, 3), 0);
    percept_host_destroy(game.host);
    cr_assert_gt(heap.allocated, 0);
    cr_assert_eq(heap.released, heap.allocated);
    test_daemon_stop(&daemon);
}
