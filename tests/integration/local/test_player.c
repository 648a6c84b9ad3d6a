/* The host's own player, and a relayed one, in a world inside the game. */
#include "integration/host/game.h"

#include <percept/client.h>
#include <pthread.h>
#include <stdatomic.h>

static percept_item *grant(struct host_game *game, uint64_t id)
{
    percept_item *item = percept_host_item(game->host, "client");
    percept_set_id(item, "id", id);
    percept_set_id(item, "entity", THIEF);
    return item;
}

static percept_client *join(struct host_game *game, const percept_item *item)
{
    percept_client *client = percept_client_create(NULL, NULL);
    cr_assert_eq(percept_client_connect(client, percept_host_client_address(game->host),
                                        percept_host_token(game->host, item)),
                 PERCEPT_OK, "%s", percept_client_error(client));
    return client;
}

Test(own_player, has_each_frame_after_one_poll_and_the_same_meter_as_a_relayed_one)
{
    struct host_game game = game_start("local:");
    percept_client *own = join(&game, grant(&game, 1));
    percept_client *relayed = percept_client_create(NULL, NULL);
    percept_set_number(grant(&game, 2), "relay", true);
    size_t partly_full = 0;
    for (int frame = 0; frame < 20; frame++) {
        game.events.count = 0;
        game_step(&game);
        array_for(event, &game.events)
            if (event->kind == PERCEPT_EVENT_RELAY)
                percept_client_receive(relayed, event->bytes, event->byte_count);
        size_t size;
        const void *ack = percept_client_outgoing(relayed, &size);
        if (ack)
            assert_ok(&game, percept_host_relay(game.host, 2, ack, size));
        cr_assert_eq(percept_client_poll(own, 0), PERCEPT_OK);
        double meter = percept_client_meter(own, 0, THIEF);
        cr_assert_eq(meter, percept_client_meter(relayed, 0, THIEF));
        partly_full += meter > 0 && meter < 1;
    }
    cr_assert(partly_full > 0 && percept_client_meter(own, GUARD, THIEF) == 1);
    percept_set_id(percept_host_item(game.host, "revoke"), "id", 1);
    game_step(&game);
    cr_assert_eq(percept_client_poll(own, 0), PERCEPT_DENIED);
    assert_contains(percept_client_error(own), "revoked");
    cr_assert_eq(percept_client_meter(own, 0, THIEF), 0);
    percept_client_destroy(own);
    percept_client_destroy(relayed);
    game_end(&game);
}

Test(own_player, finds_its_own_world_among_several_and_may_outlive_it)
{
    struct host_game games[] = {game_start("local:"), game_start("local:")};
    percept_client *client = join(&games[0], grant(&games[0], 1));
    game_steps(&games[1], 20);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_DISCONNECTED);
    game_steps(&games[0], 20);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_OK);
    cr_assert(percept_client_watched(client, GUARD, THIEF));
    game_end(&games[0]);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_DISCONNECTED);
    cr_assert_not(percept_client_watched(client, GUARD, THIEF));
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_DENIED);
    assert_contains(percept_client_error(client), "another match");
    game_end(&games[1]);
    percept_client_destroy(client);
}

static atomic_bool is_detected;

static void *draw_meter(void *client)
{
    while (!is_detected && percept_client_poll(client, 5) != PERCEPT_DENIED)
        is_detected = percept_client_meter(client, GUARD, THIEF) == 1;
    percept_client_destroy(client);
    return NULL;
}

Test(own_player, may_run_on_another_thread)
{
    struct host_game game = game_start("local:");
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, draw_meter, join(&game, grant(&game, 1))), 0);
    for (int64_t start_ms = now_ms(); !is_detected; sleep_ms(1)) {
        cr_assert_lt(now_ms() - start_ms, PATIENCE_MS);
        game_step(&game);
    }
    game_end(&game);
    pthread_join(thread, NULL);
}
