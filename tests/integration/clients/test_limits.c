/* Each limit on clients holds, and is counted. */
#include "integration/clients/raw.h"
#include "integration/clients/stage.h"

#include <string.h>

TestSuite(limits, .fini = stage_stop);

static void check_third_connection_waits(const char *config, const char *counter)
{
    stage_start(config);
    const char *token = stage_token(stage_grant(1, PLAYER));
    struct raw_client first = raw_connect();
    struct raw_client second = raw_connect();
    percept_client *third = stage_dial(token);
    UNTIL(stage_counter(counter) > 0)
    cr_assert_eq(percept_client_poll(third, 10), PERCEPT_DISCONNECTED);
    raw_close(&first);
    stage_await(third, PERCEPT_OK);
    raw_close(&second);
}

Test(limits, connections)
{
    check_third_connection_waits("limits: {client_connections: 2, client_login_s: 100}",
                                 "over_connections");
}

Test(limits, connections_from_one_address)
{
    check_third_connection_waits("limits: {client_connections_per_address: 2, client_login_s: 100}",
                                 "over_address");
}

Test(limits, a_connection_must_finish_its_handshake_and_login_in_time)
{
    stage_start("limits: {client_login_s: 1}");
    stage_dial(stage_token(stage_grant(1, PLAYER))); /* and never polled */
    struct raw_client silent = raw_connect();
    cr_assert_eq(raw_refusal(&silent, NULL), REFUSAL_NONE);
    UNTIL(stage_counter("login_timeouts") == 2 && stage_counter("connections") == 0)
    sleep_ms(20);
}

Test(limits, clients_and_grants)
{
    stage_start("limits: {clients: 1, client_grants: 2}");
    stage_grant(1, PLAYER);
    stage_grant(2, PLAYER);
    stage_frames(1);
    cr_assert(stage.refused && strstr(stage.refused, "limits.clients"));
    percept_item *grant = stage_grant(2, PLAYER);
    percept_set_number(grant, "progress", false);
    percept_client *client = stage_dial(stage_token(grant));
    percept_set_number(stage_grant(3, PLAYER), "progress", false);
    stage_frames(1);
    cr_assert(stage.refused && strstr(stage.refused, "limits.client_grants"));
    stage_expect_refusal(client, PERCEPT_DISCONNECTED, "limits.clients");
    cr_assert_gt(stage_counter("over_clients"), 0);
    percept_set_id(percept_host_item(stage.host, "revoke"), "id", 1);
    stage_frames(1);
    stage_await(client, PERCEPT_OK);
}

Test(limits, a_flood_and_stray_datagrams_are_dropped_and_harm_no_one)
{
    stage_start("limits: {client_messages_per_s: 10}");
    percept_client *client = stage_join(stage_token(stage_grant(1, PLAYER)));
    struct raw_client flooder = raw_login(stage_token(stage_grant(2, RIVAL)));
    raw_receive_message(&flooder);
    for (int i = 0; i < 100; i++)
        raw_send_sealed(&flooder, &(struct client_packet){0});
    static unsigned char noise[9000];
    const size_t sizes[] = {1, 700, sizeof noise};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        enet_socket_send(flooder.host->socket, &flooder.peer->address,
                         &(ENetBuffer){.data = noise, .dataLength = sizes[i]}, 1);
    UNTIL(stage_counter("over_rate") > 0 && stage_counter("malformed") == 3)
    sleep_ms(10);
    raw_close(&flooder);
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert(percept_client_watched(client, GUARD, PLAYER));
}

Test(limits, a_stalled_spectator_is_sent_little_then_dropped_and_comes_back_up_to_date)
{
    stage_start("limits: {client_timeout_s: 2}");
    for (uint64_t id = 100; id < 400; id++)
        stage_guard(id, (double)id / 100);
    percept_client *stalled = stage_join(stage_token(stage_grant(1, 0)));
    for (int frame = 0; frame < 300; frame++) {
        stage_move(PLAYER, 10, frame % 7);
        stage_frames(1);
    }
    stage_move(PLAYER, 12, 0);
    stage_frames(10);
    UNTIL(stage_counter("timeouts") == 1)
    sleep_ms(50);
    cr_assert_gt(stage_counter("target_states"), 15000);
    cr_assert_leq(stage_counter("packets"), 4 * PACKET_WINDOW);
    stage_await(stalled, PERCEPT_DISCONNECTED);
    stage_catch_up(stalled, 1);
    percept_target target = {.size = sizeof target};
    cr_assert_eq(percept_client_observers(stalled, NULL, 0), 301);
    cr_assert(percept_client_target(stalled, 399, 0, &target) && target.position[0] == 12);
}
