/* Geometry that streams in and out while the game runs. */
#include "game.h"

#include <math.h>

static struct test_daemon daemon_under_test;
static struct host_game game;

static void start(void)
{
    const char *config = scratch_format("levels: %s\nlimits: {message_bytes: 1048576, "
                                        "requests_in_flight: 2}\n",
                                        scratch_path(""));
    daemon_under_test = test_daemon_start(WORDS("--config", scratch_write("config.yaml", config)));
    game = game_start(daemon_under_test.host);
    game_step(&game);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(meshes, .init = start, .fini = finish);

static void remove_occluder(uint64_t id)
{
    percept_set_id(percept_host_item(game.host, "remove_occluder"), "id", id);
}

Test(meshes, one_is_told_ready_and_blocks_only_once_placed)
{
    upload_wall(&game, 7);
    game_settle(&game);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_MESH_READY).id, 7);
    cr_assert(game_sees(&game, THIEF));

    add_enemy(&game, 3, 8, 0, 8);
    place_mesh(&game, 10, 7, 5, 0, 0);
    place_mesh(&game, 11, 7, 5, 0, 5);
    game_step(&game);
    cr_assert(!game_sees(&game, THIEF) && !game_sees(&game, 3));

    assert_ok(&game, percept_host_release_mesh(game.host, 7));
    remove_occluder(10);
    game_step(&game);
    cr_assert(game_sees(&game, THIEF) && !game_sees(&game, 3));
    cr_assert_str_eq(sight_history(&game, THIEF), "+-+");
    assert_nothing_refused(&game);

    place_mesh(&game, 12, 7, 5, 0, 0);
    game_step(&game);
    assert_contains(refusal_of(&game, 0).text, "7");
}

Test(meshes, a_frame_waits_for_one_that_is_larger_than_a_message)
{
    /* Only the last triangle is in the way, so every part must arrive, and in order. */
    enum {
        TRIANGLES = 30000
    };
    static double vertices[TRIANGLES][9];
    static uint32_t indices[TRIANGLES * 3];
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        double x = i + 1 < TRIANGLES ? -1 - 0.01 * i : 5;
        memcpy(vertices[i], (double[]){x, -1, -9, x, -1, 9, x, 9, 0}, sizeof vertices[i]);
    }
    for (uint32_t i = 0; i < TRIANGLES * 3; i++)
        indices[i] = i;
    assert_ok(&game, percept_host_upload_triangles(game.host, 7, vertices[0], TRIANGLES * 3,
                                                   indices, TRIANGLES));
    place_mesh(&game, 10, 7, 0, 0, 0);
    game_step(&game);
    assert_nothing_refused(&game);
    cr_assert_str_eq(sight_history(&game, THIEF), "+-");
}

Test(meshes, a_heightfield_blocks_except_at_its_holes)
{
    /* A ridge along x = 4, and a floor with a hole there. */
    const double heights[] = {0, 5, 0, 0, 5, 0}, holed[] = {0, NAN, 0, 0, 0, NAN, 0, 0};
    assert_ok(&game, percept_host_upload_heightfield(game.host, 7, heights, 3, 2, 4));
    assert_ok(&game, percept_host_upload_heightfield(game.host, 8, holed, 4, 2, 4));
    place_mesh(&game, 10, 7, 0, 0, -2);
    game_step(&game);
    cr_assert_not(game_sees(&game, THIEF));

    remove_occluder(10);
    place_mesh(&game, 11, 8, 0, -1, -2);
    percept_item *query = percept_host_query(game.host, "lines_of_sight", 1);
    percept_set_vectors(query, "from", (const double[]){4, 1, 0, 10, 1, 0}, 2);
    percept_set_vectors(query, "to", (const double[]){4, -2, 0, 10, -2, 0}, 2);
    game_step(&game);
    percept_event reply = game_reply(&game, 1);
    cr_assert(reply.number_count == 2 && reply.numbers[0] == 1 && reply.numbers[1] == 0);
    assert_nothing_refused(&game);
}

static percept_event ask_two_rays(const double *from, const double *to)
{
    percept_item *query = percept_host_query(game.host, "lines_of_sight", 1);
    percept_set_vectors(query, "from", from, 2);
    percept_set_vectors(query, "to", to, 2);
    game_step(&game);
    assert_nothing_refused(&game);
    percept_event reply = game_reply(&game, 1);
    cr_assert_eq(reply.number_count, 2);
    return reply;
}

Test(meshes, the_diagonal_makes_a_saddle_a_valley_or_a_ridge)
{
    const double saddle[] = {0, 2, 2, 0};
    assert_ok(&game, percept_host_upload_heightfield_with_diagonal(game.host, 7, saddle, 2, 2, 4,
                                                                   PERCEPT_DIAGONAL_MAIN));
    assert_ok(&game, percept_host_upload_heightfield_with_diagonal(game.host, 8, saddle, 2, 2, 4,
                                                                   PERCEPT_DIAGONAL_ANTI));
    place_mesh(&game, 10, 7, 0, 0, 20);
    place_mesh(&game, 11, 8, 0, 0, 30);
    percept_event reply =
        ask_two_rays((const double[]){0, 1, 20, 0, 1, 30}, (const double[]){4, 1, 24, 4, 1, 34});
    cr_assert(reply.numbers[0] == 1 && reply.numbers[1] == 0);
}

Test(meshes, each_triangle_has_its_own_material)
{
    const double vertices[] = {5, 0, 0, 5, 4, 0, 5, 4, 4, 5, 0, 4};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const char *const names[] = {"", "gauze"};
    percept_item *material = percept_host_item(game.host, "material");
    percept_set_text(material, "name", "gauze");
    percept_set_number(material, "sight", 0.25);
    assert_ok(&game, percept_host_upload_triangles_with_materials(
                         game.host, 7, vertices, 4, indices, 2, (uint32_t[]){1, 0}, names, 2));
    place_mesh(&game, 10, 7, 0, 0, 0);
    percept_event reply =
        ask_two_rays((const double[]){0, 3, 1, 0, 1, 3}, (const double[]){9, 3, 1, 9, 1, 3});
    cr_assert(reply.numbers[0] == 0.25 && reply.numbers[1] == 0);
}

Test(meshes, a_cooked_level_is_uploaded_or_loaded_by_name)
{
    const char *obj = scratch_write("wall.obj", "o rampart\nv 5 0 -2\nv 5 0 2\nv 5 3 2\nv 5 3 -2\n"
                                                "f 1 2 3 4\n");
    cr_assert_eq(RUN_PERCEPT("cook", obj, "-o", scratch_path("wall.plevel")).status, 0);
    size_t size;
    const char *bytes = scratch_read(scratch_path("wall.plevel"), &size);
    assert_ok(&game, percept_host_upload_level(game.host, 7, bytes, size));
    assert_ok(&game, percept_host_load_level(game.host, 8, "wall"));
    for (uint64_t mesh = 7; mesh <= 8; mesh++) {
        place_mesh(&game, 10, mesh, 0, 0, 0);
        ask_pair(&game, "explain", mesh, THIEF);
        game_step(&game);
        assert_contains(game_reply(&game, mesh).text, "rampart");
        remove_occluder(10);
        game_step(&game);
    }
    cr_assert_str_eq(sight_history(&game, THIEF), "+-+-+");

    assert_ok(&game, percept_host_upload_level(game.host, 9, bytes, size - 1));
    game_settle(&game);
    cr_assert_str_eq(refusal_of(&game, 9).name, "mesh");
}

Test(meshes, bad_ones_are_refused_by_id_and_cause)
{
    const double vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, no_numbers[9] = {NAN};
    const uint32_t good[] = {0, 1, 2}, past_the_end[] = {0, 1, 3};
    percept_host *host = game.host;
    assert_ok(&game, percept_host_upload_triangles(host, 7, vertices, 3, past_the_end, 1));
    assert_ok(&game, percept_host_upload_triangles(host, 8, no_numbers, 3, good, 1));
    assert_ok(&game, percept_host_load_level(host, 9, "absent"));
    game_settle(&game);
    assert_contains(refusal_of(&game, 7).text, "3");
    assert_contains(refusal_of(&game, 8).text, "vertex");
    assert_contains(refusal_of(&game, 9).text, "absent");

    assert_status(&game, percept_host_upload_triangles(host, 0, vertices, 3, good, 1),
                  PERCEPT_INVALID);
    assert_status(&game, percept_host_upload_triangles(host, 7, NULL, 3, good, 1), PERCEPT_INVALID);
    assert_status(&game, percept_host_upload_heightfield(host, 7, vertices, SIZE_MAX, SIZE_MAX, 1),
                  PERCEPT_INVALID);
    assert_status(&game, percept_host_load_level(host, 7, "../secret"), PERCEPT_INVALID);
    cr_assert_eq(count_events(&game, PERCEPT_EVENT_MESH_READY), 0);
    cr_assert(game_sees(&game, THIEF));
}
