/* A game's own navigation mesh, through the library and a real daemon. */
#include "game.h"

enum {
    NEAR_TILE = 1,
    FAR_TILE = 2
};

static struct test_daemon daemon_under_test;
static struct host_game game;
static bool has_far_tile = true;

static void upload_floor(struct host_game *self, uint64_t mesh, double from_z, double to_z)
{
    const double corners[] = {-2, 0, from_z, 10, 0, from_z, 10, 0, to_z, -2, 0, to_z};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    assert_ok(self, percept_host_upload_triangles(self->host, mesh, corners, 4, indices, 2));
}

static void place_tile(struct host_game *self, uint64_t id)
{
    percept_item *tile = percept_host_item(self->host, "walkable");
    percept_set_id(tile, "id", id);
    percept_set_id(tile, "mesh.id", id);
}

/* The only way round the wall between the guard and the thief is over the far tile. */
static void set_up(struct host_game *self)
{
    add_guard_and_thief(self);
    percept_set_text(percept_host_profile(self->host, "guard"), "hearing.routes", "walkable");
    percept_item *wall = percept_host_occluder(self->host, 10);
    percept_set_vector(wall, "box.center", 4, 1, -3);
    percept_set_vector(wall, "box.size", 0.2, 8, 12);
    upload_floor(self, NEAR_TILE, -2, 2);
    upload_floor(self, FAR_TILE, 2, 6);
    place_tile(self, NEAR_TILE);
    if (has_far_tile)
        place_tile(self, FAR_TILE);
}

static void start(void)
{
    daemon_under_test = test_daemon_start(WORDS("--secret-file", scratch_write("secret", SECRET)));
    game = game_create();
    percept_set_text(percept_host_options(game.host), "secret", SECRET);
    game_option(&game, "checkpoint_interval_s", 1);
    game_connect(&game, daemon_under_test.host, "match");
    game.set_up = set_up;
    set_up(&game);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(walkable, .init = start, .fini = finish);

static bool hears_a_step(void)
{
    size_t first = game.events.count;
    percept_host_sound(game.host, THIEF, 65);
    game_step(&game);
    assert_nothing_refused(&game);
    for (size_t i = first; i < game.events.count; i++)
        if (game.events.items[i].kind == PERCEPT_EVENT_SENSE &&
            game.events.items[i].phase == PERCEPT_PHASE_INSTANT)
            return true;
    return false;
}

Test(walkable, a_tile_follows_what_is_uploaded_over_its_mesh)
{
    cr_assert(hears_a_step());
    upload_floor(&game, FAR_TILE, 20, 26);
    cr_assert_not(hears_a_step());
    upload_floor(&game, FAR_TILE, 2, 5);
    cr_assert(hears_a_step());
}

Test(walkable, survives_a_crash_and_so_does_a_removal_since_the_checkpoint)
{
    game_steps(&game, 15);
    game_lose_daemon(&game, &daemon_under_test);
    game_step(&game);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_RESTORED), 1);
    cr_assert(hears_a_step());

    game_steps(&game, 15);
    percept_set_id(percept_host_item(game.host, "remove_walkable"), "id", FAR_TILE);
    has_far_tile = false;
    cr_assert_not(hears_a_step());
    game_lose_daemon(&game, &daemon_under_test);
    game_step(&game);
    cr_assert_not(hears_a_step());
}
