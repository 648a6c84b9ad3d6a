/* What a player sees: the detection meter as it is drawn, and the light gem. */
#include "integration/host/game.h"

#include <math.h>
#include <percept/client.h>

enum {
    DRAWN_PER_S = 60
};

static struct host_game game;
static percept_client *client;

static void start(const char *profile, double thief_x)
{
    game = game_create();
    game_connect(&game, "local:", "match");
    percept_item *guard = percept_host_entity(game.host, GUARD);
    percept_set_text(guard, "profile", profile);
    percept_set_number(guard, "team", 1);
    add_enemy(&game, THIEF, thief_x, 0, 0);
    percept_item *grant = percept_host_item(game.host, "client");
    percept_set_id(grant, "id", 1);
    percept_set_id(grant, "entity", THIEF);
    percept_set_number(grant, "light", true);
    percept_set_number(grant, "persistent", true);
    client = percept_client_create(NULL, NULL);
    percept_client_connect(client, "local:", percept_host_token(game.host, grant));
}

static void stop(void)
{
    percept_client_destroy(client);
    game_end(&game);
}

static void step_to(int64_t time_us)
{
    game.time_us = time_us;
    game_step(&game);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_OK);
}

static bool summary_says_detected(void)
{
    percept_target target = {.size = sizeof target};
    return percept_client_target(client, GUARD, 0, &target) &&
           target.state >= PERCEPT_STATE_DETECTED;
}

/* Draws one frame, in which the game steps if it is the turn for that. */
static double draw(int frame, int drawn_per_step, double before)
{
    int64_t now_us = frame * INT64_C(1000000) / DRAWN_PER_S;
    if (frame % drawn_per_step == 0)
        step_to(now_us);
    double shown = percept_client_smooth_meter(client, 0, THIEF, now_us);
    cr_assert_leq(fabs(shown - before), 0.1, "it jumped in frame %d", frame);
    return shown;
}

Test(meter, rises_smoothly_and_is_full_just_after_the_summary_that_says_detected)
{
    for (int drawn_per_step = 1; drawn_per_step <= 4; drawn_per_step++) {
        for (int appears = 0; appears < 16; appears += 3) {
            start("percept/guard", -50);
            double shown = 0;
            int detected = -1, rising = 0;
            for (int frame = 0; shown < 1; frame++) {
                if (frame == appears)
                    move(&game, THIEF, 5, 0, 0);
                double before = shown;
                shown = draw(frame, drawn_per_step, before);
                rising += shown > before;
                cr_assert(shown >= before && frame < 2 * DRAWN_PER_S);
                if (detected < 0 && summary_says_detected())
                    detected = frame;
                cr_assert(detected < 0 ? shown < 1 : frame - detected <= DRAWN_PER_S / 10,
                          "it is %g in frame %d; detected in %d", shown, frame, detected);
            }
            cr_assert_gt(rising, DRAWN_PER_S / 2, "it moves between summaries too");
            stop();
        }
    }
}

Test(meter, glides_even_when_a_summary_jumps, .fini = stop)
{
    start("percept/guard", 5);
    double shown = 0;
    for (int frame = 0; frame < 3 * DRAWN_PER_S; frame++) {
        if (frame == 2 * DRAWN_PER_S) {
            cr_assert_eq(shown, 1);
            percept_host_remove(game.host, GUARD);
        }
        shown = draw(frame, 2, shown);
    }
    cr_assert_eq(shown, 0);
    cr_assert_eq(percept_client_smooth_meter(client, 0, THIEF, INT64_MIN), 0);
}

Test(meter, the_gem_follows_the_light_on_the_players_own_entity, .fini = stop)
{
    start("percept/guard", 5);
    cr_assert_eq(percept_client_light(client), -1);
    percept_set_number(percept_host_item(game.host, "world"), "ambient_light", 0.2);
    step_to(0);
    cr_assert_eq(percept_client_light(client), 0.2);
    percept_item *lamp = percept_host_item(game.host, "light");
    percept_set_id(lamp, "id", 1);
    percept_set_vector(lamp, "at", 3, 2, 0);
    percept_set_number(lamp, "range_m", 20);
    step_to(TICK_US);
    cr_assert_gt(percept_client_light(client), 0.8);
    add_door(&game, 9);
    step_to(2 * TICK_US);
    cr_assert_eq(percept_client_light(client), 0.2, "the door shades it");
    percept_host_remove(game.host, THIEF);
    step_to(3 * TICK_US);
    cr_assert_eq(percept_client_light(client), -1);
    assert_nothing_refused(&game);
}
