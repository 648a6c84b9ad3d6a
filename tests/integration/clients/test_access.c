/* Who is let in, and who is not. */
#include "integration/clients/raw.h"
#include "integration/clients/stage.h"
#include "proto/host_link/host_link.pb-c.h"

#include <string.h>

static void start(void)
{
    stage_start(NULL);
}

TestSuite(access, .init = start, .fini = stage_stop);

static void revoke_client(uint64_t id)
{
    percept_set_id(percept_host_item(stage.host, "revoke"), "id", id);
}

Test(access, no_token_or_version_in_common_is_refused_with_nothing_else_sent)
{
    const char *token = stage_token(stage_grant(1, PLAYER));
    stage_frames(20);
    struct raw_client raw = raw_connect();
    raw_greet(&raw, NULL, 1);
    cr_assert_eq(raw_refusal(&raw, NULL), REFUSAL_BAD_TOKEN);

    const char *text = "";
    raw = raw_connect();
    raw_greet(&raw, token, 7);
    cr_assert_eq(raw_refusal(&raw, &text), REFUSAL_VERSION);
    cr_assert(strstr(text, "7 to 7") && strstr(text, "1 to 1"), "%s", text);
    cr_assert_eq(stage_counter("packets"), 0);

    percept_client *client = stage_client(NULL, NULL);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_INVALID);
    cr_assert_eq(percept_client_connect(client, stage.daemon.client, NULL), PERCEPT_INVALID);
    cr_assert_eq(percept_client_connect(client, stage.daemon.client, ""), PERCEPT_INVALID);
    cr_assert_eq(percept_client_connect(client, "nowhere", token), PERCEPT_INVALID);
}

static const char *altered(const char *token, size_t at)
{
    return scratch_format("%.*s%c%s", (int)at, token, token[at] == 'A' ? 'B' : 'A', token + at + 1);
}

Test(access, an_altered_or_expired_token_is_refused_and_a_fresh_one_accepted)
{
    percept_item *grant = stage_grant(1, PLAYER);
    percept_set_number(grant, "expires_s", 0.001);
    const char *brief = stage_token(grant);
    const char *token = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    sleep_ms(5);
    stage_expect_refusal(stage_dial(altered(token, 100)), PERCEPT_DENIED, "altered");
    stage_expect_refusal(stage_dial(altered(token, 10)), PERCEPT_DENIED, "did not prove");
    percept_client *client = stage_dial(brief);
    stage_expect_refusal(client, PERCEPT_DENIED, "expired");
    cr_assert_eq(percept_client_connect(client, stage.daemon.client, token), PERCEPT_OK);
    stage_await(client, PERCEPT_OK);
}

Test(access, revoking_disconnects_and_only_a_later_token_works)
{
    const char *old = stage_token(stage_grant(1, PLAYER));
    percept_client *client = stage_join(old);
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert(percept_client_watched(client, GUARD, PLAYER));
    revoke_client(1);
    const char *fresh = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    stage_expect_refusal(client, PERCEPT_DENIED, "revoked");
    stage_expect_refusal(stage_dial(old), PERCEPT_DENIED, "revoked");
    stage_join(fresh);
}

Test(access, removing_an_entity_ends_its_grants_even_if_the_id_comes_back)
{
    const char *old = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    struct outcome signed_by_hand =
        RUN_PERCEPT("token", "--connect", stage.daemon.host, "--secret-file", stage.secret_file,
                    "--entity", "2");
    percept_client *granted = stage_join(old);
    percept_client *ungranted = stage_join(signed_by_hand.out);
    percept_host_remove(stage.host, PLAYER);
    stage_move(PLAYER, 10, 0);
    const char *fresh = stage_token(stage_grant(2, PLAYER));
    stage_frames(1);
    stage_expect_refusal(granted, PERCEPT_DENIED, "removed");
    stage_expect_refusal(ungranted, PERCEPT_DENIED, "removed");
    stage_expect_refusal(stage_dial(old), PERCEPT_DENIED, "removed");
    stage_expect_refusal(stage_dial(signed_by_hand.out), PERCEPT_DENIED, "removed");
    stage_join(fresh);
}

Test(access, a_token_is_good_for_its_own_world_and_match_alone)
{
    percept_host *arena = stage.host;
    stage_frames(20);
    stage.host = stage_connect("yard", "gltf");
    const char *token = stage_token(stage_grant(1, 0));
    stage_frames(1);
    percept_client *client = stage_join(token);
    cr_assert_eq(percept_client_observers(client, NULL, 0), 0, "it sees nothing of the arena");
    percept_host_destroy(stage.host);
    stage_expect_refusal(client, PERCEPT_DISCONNECTED, "does not hold");
    stage_expect_refusal(stage_dial(token), PERCEPT_DISCONNECTED, "does not hold");
    stage.host = stage_connect("yard", "gltf");
    stage_expect_refusal(client, PERCEPT_DENIED, "another match");
    percept_host_destroy(arena);
}

Test(access, a_second_login_replaces_the_first)
{
    const char *token = stage_token(stage_grant(1, PLAYER));
    stage_frames(20);
    percept_client *first = stage_join(token);
    percept_client *second = stage_join(token);
    stage_expect_refusal(first, PERCEPT_DENIED, "another connection");
    cr_assert_eq(percept_client_meter(second, 0, PLAYER), 1);
}

Test(access, a_captured_handshake_or_packet_is_no_use)
{
    struct raw_client honest = raw_login(stage_token(stage_grant(1, PLAYER)));
    raw_receive_message(&honest);
    struct raw_client again = raw_connect();
    struct client_packet challenge;
    raw_send(&again, &honest.hello);
    cr_assert(raw_receive(&again, &challenge));
    raw_send(&again, &honest.proof);
    cr_assert_eq(raw_refusal(&again, NULL), REFUSAL_BAD_PROOF);

    Percept__Link__Ack ping = PERCEPT__LINK__ACK__INIT;
    ping.has_ping = ping.ping = true;
    struct client_packet sent = raw_send_ack(&honest, &ping);
    raw_send(&honest, &sent);
    raw_send_sealed(&honest, &(struct client_packet){1, {0xff}}); /* ends the connection */
    size_t answers = 0;
    for (struct client_packet packet; raw_receive(&honest, &packet);)
        answers += packet.size == PACKET_SEAL_BYTES;
    raw_close(&honest);
    cr_assert_leq(answers, 1);
    cr_assert_eq(stage_counter("replayed"), 2);
    cr_assert_eq(stage_counter("logins"), 1);
}

Test(access, a_player_may_send_neither_a_viewpoint_nor_a_host_command)
{
    const char *token = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    percept_client *client = stage_join(token);
    percept_client_spectate(client, (double[]){1, 2, 3}, false);
    stage_expect_refusal(client, PERCEPT_DENIED, "only a spectator");
    percept_client_connect(client, stage.daemon.client, token);
    stage_expect_refusal(client, PERCEPT_DENIED, "only a spectator");

    HostLink__Field id = HOST_LINK__FIELD__INIT;
    id.name = "id";
    id.n_ids = 1;
    id.ids = (uint64_t[]){GUARD};
    HostLink__Item item = HOST_LINK__ITEM__INIT;
    item.verb = "remove";
    item.n_fields = 1;
    item.fields = (HostLink__Field *[]){&id};
    struct client_packet command;
    packet_pack(&command, &item.base);
    struct raw_client raw = raw_login(token);
    raw_receive_message(&raw);
    raw_send_sealed(&raw, &command);
    cr_assert_eq(raw_refusal(&raw, NULL), REFUSAL_MALFORMED);
    stage_frames(20);
    cr_assert(percept_client_watched(stage_join(token), GUARD, PLAYER), "the guard is still there");
}

Test(access, clients_come_back_after_a_crash_and_the_revoked_do_not)
{
    const char *kept = stage_token(stage_grant(1, PLAYER));
    const char *early = stage_token(stage_grant(2, PLAYER));
    const char *late = stage_token(stage_grant(3, PLAYER));
    revoke_client(2);
    percept_client *client = stage_join(kept);
    stage_frames(120); /* past the first checkpoint */
    revoke_client(3);
    stage_frames(1);
    stage_catch_up(client, 1);
    uint64_t epoch = percept_client_epoch(client);

    test_daemon_kill(&stage.daemon);
    test_daemon_restart(&stage.daemon);
    stage_take_events(0);
    stage_frames(2);
    stage_expect_refusal(stage_dial(early), PERCEPT_DENIED, "revoked");
    stage_expect_refusal(stage_dial(late), PERCEPT_DENIED, "revoked");
    stage_expect_refusal(client, PERCEPT_DISCONNECTED, "stopped answering");
    stage_await(client, PERCEPT_OK);
    cr_assert_neq(percept_client_epoch(client), epoch);
    cr_assert_eq(percept_client_meter(client, GUARD, PLAYER), 1);
}

Test(access, a_bad_grant_is_refused_alone_and_by_name)
{
    percept_set_id(percept_host_item(stage.host, "client"), "id", 4);
    const char *token = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    cr_assert_str_eq(stage.refused, "client 4: a player needs an entity");
    stage_join(token);
}
