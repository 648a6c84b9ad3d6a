/* A match's ordinary life: respawns, long sessions, revocations and crashes. */
#include "integration/clients/stage.h"

#include <string.h>

static void start(void)
{
    stage_start(NULL);
}

TestSuite(life, .init = start, .fini = stage_stop);

static percept_item *flagged_grant(uint64_t id, const char *flag)
{
    percept_item *grant = stage_grant(id, PLAYER);
    percept_set_number(grant, flag, true);
    return grant;
}

static void revoke_client(uint64_t id)
{
    percept_set_id(percept_host_item(stage.host, "revoke"), "id", id);
}

/* The game's set-up is then in its open frame. */
static void crash(void)
{
    test_daemon_kill(&stage.daemon);
    test_daemon_restart(&stage.daemon);
    size_t before = stage.losses;
    UNTIL(stage.losses > before)
    stage_take_events(10);
}

Test(life, a_persistent_grant_waits_for_its_entity_also_through_a_crash)
{
    const char *token = stage_token(flagged_grant(1, "persistent"));
    percept_client *client = stage_join(token);
    stage_frames(20);
    percept_host_remove(stage.host, PLAYER);
    stage_frames(6);
    stage_catch_up(client, 1);
    cr_assert_eq(percept_client_observers(client, NULL, 0), 0);
    stage_move(PLAYER, 10, 0);
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert_eq(percept_client_meter(client, GUARD, PLAYER), 1);

    percept_host_remove(stage.host, PLAYER);
    stage_frames(1);
    crash();
    stage_frames(20);
    cr_assert_eq(percept_client_meter(stage_join(token), GUARD, PLAYER), 1);
    cr_assert_null(stage.revoked[1]);
}

Test(life, a_respawned_player_who_is_back_before_the_game_is_stays_in)
{
    const char *old = stage_token(stage_grant(1, PLAYER));
    stage_frames(2);
    percept_host_remove(stage.host, PLAYER);
    stage_frames(1);
    cr_assert_str_eq(stage.revoked[1], "remove");
    stage_move(PLAYER, 10, 0);
    const char *fresh = stage_token(stage_grant(1, PLAYER));
    stage_frames(1);
    stage.revoked[1] = NULL;

    crash();
    percept_client *client = stage_join(fresh);
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert_eq(percept_client_poll(client, 0), PERCEPT_OK);
    cr_assert_eq(percept_client_meter(client, GUARD, PLAYER), 1);
    cr_assert_null(stage.revoked[1], "recovery tells of no revocation a second time");
    stage_expect_refusal(stage_dial(old), PERCEPT_DENIED, "revoked");
}

Test(life, a_connected_client_outlives_its_first_token_but_not_a_revocation)
{
    percept_item *grant = stage_grant(1, PLAYER);
    percept_set_number(grant, "expires_s", 6);
    const char *first = stage_token(grant);
    int64_t expiry_ms = now_ms() + 6000;
    percept_client *client = stage_join(first);
    stage_frames(1);
    while (now_ms() <= expiry_ms)
        cr_assert_eq(percept_client_poll(client, 50), PERCEPT_OK);
    stage_expect_refusal(stage_dial(first), PERCEPT_DENIED, "expired");
    stage_drop_connection(client);
    stage_await(client, PERCEPT_OK);

    stage_drop_connection(client);
    revoke_client(1);
    stage_frames(1);
    stage_expect_refusal(client, PERCEPT_DENIED, "revoked");
}

Test(life, a_relayed_client_and_its_host_are_told_of_a_revocation)
{
    percept_client *client = stage.relayed[1] = stage_client(NULL, NULL);
    cr_assert_eq(percept_client_status(client), PERCEPT_DISCONNECTED);
    flagged_grant(1, "relay");
    stage_frames(20);
    cr_assert_eq(percept_client_status(client), PERCEPT_OK);
    revoke_client(1);
    revoke_client(2);
    stage_frames(1);
    cr_assert_str_eq(stage.revoked[1], "revoke");
    cr_assert_null(stage.revoked[2], "it had no grant to end");
    cr_assert_eq(percept_client_status(client), PERCEPT_DENIED);
    cr_assert_not_null(strstr(percept_client_error(client), "revoked"));
    cr_assert_eq(percept_client_meter(client, 0, PLAYER), 0);

    flagged_grant(1, "relay");
    stage_frames(1);
    cr_assert_eq(percept_client_status(client), PERCEPT_OK);
    cr_assert_eq(percept_client_meter(client, 0, PLAYER), 1);
}

Test(life, old_revocations_keep_no_new_player_out_and_let_no_old_one_in)
{
    stage_stop();
    stage_start("limits: {client_grants: 8}");
    const char *kept = stage_token(stage_grant(1, PLAYER));
    const char *first = NULL;
    for (uint64_t id = 100; id < 140; id++) {
        const char *token = stage_token(stage_grant(id, PLAYER));
        first = first ? first : token;
        stage_frames(1);
        cr_assert_null(stage.refused, "%s", stage.refused);
        revoke_client(id);
    }
    for (int crashes = 0; crashes < 2; crashes++) {
        stage_frames(1);
        const char *fresh = stage_token(stage_grant(2 + (uint64_t)crashes, PLAYER));
        stage_frames(1);
        cr_assert_null(stage.refused, "%s", stage.refused);
        stage_expect_refusal(stage_dial(first), PERCEPT_DENIED, "revoked");
        stage_join(kept);
        stage_join(fresh);
        crash();
    }
}
