/* What clients that are let in come to know. */
#include "base/array.h"
#include "bench/random.h"
#include "integration/clients/raw.h"
#include "integration/clients/stage.h"

#include <math.h>

static void start(void)
{
    stage_start(NULL);
}

TestSuite(summaries, .init = start, .fini = stage_stop);

static percept_client *relay(uint64_t id, uint64_t entity)
{
    percept_set_number(stage_grant(id, entity), "relay", true);
    return stage.relayed[id] = stage_client(NULL, NULL);
}

static size_t known_to(const percept_client *client)
{
    return percept_client_observers(client, NULL, 0);
}

Test(summaries, a_late_joiner_gets_the_present_state_while_the_game_is_paused)
{
    percept_item *grant = stage_grant(1, PLAYER);
    percept_set_number(grant, "progress", false);
    const char *token = stage_token(grant);
    stage_frames(60);
    percept_client *client = stage_join(token);
    UNTIL(known_to(client) == 1)
    percept_client_poll(client, 10);
    percept_summary summary = {.size = sizeof summary};
    percept_target target = {.size = sizeof target};
    cr_assert(percept_client_summary(client, GUARD, &summary));
    cr_assert(summary.time_us == stage.time_us && summary.detect == 0.35);
    cr_assert(percept_client_target(client, GUARD, 0, &target));
    cr_assert(target.state == PERCEPT_STATE_TRACKED && target.seen && target.position[0] == 10);
    cr_assert_not(percept_client_target(client, GUARD, 1, &target));
    cr_assert_not(percept_client_watched(client, 0, RIVAL));

    percept_summary older = {.size = offsetof(percept_summary, awareness), .detect = -1};
    percept_client_summary(client, GUARD, &older);
    cr_assert(older.observer == GUARD && older.detect == -1, "a shorter struct is not overrun");
    struct {
        percept_target known;
        uint64_t added;
    } newer = {.known.size = sizeof newer, .added = 7};
    cr_assert(percept_client_target(client, GUARD, 0, &newer.known) && newer.added == 0);
    cr_assert_not(percept_client_summary(client, GUARD, &(percept_summary){0}));
}

Test(summaries, the_host_can_limit_and_widen_which_observers_a_client_learns_of)
{
    stage_guard(4, 1);
    percept_item *grant = stage_grant(1, PLAYER);
    percept_set_ids(grant, "observers", (uint64_t[]){9, 4}, 2);
    percept_client *client = stage_join(stage_token(grant));
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert(known_to(client) == 1 && percept_client_watched(client, 4, PLAYER));
    stage_grant(1, PLAYER);
    stage_frames(1);
    stage_catch_up(client, 1);
    cr_assert_eq(known_to(client), 2);
    percept_set_ids(stage_grant(1, PLAYER), "observers", NULL, 0);
    stage_frames(6);
    stage_catch_up(client, 1);
    cr_assert_eq(known_to(client), 0);
}

static void service(percept_client *direct)
{
    percept_client_poll(direct, 5);
    stage_take_events(0);
}

Test(summaries, a_spectator_moves_its_viewpoint_and_gets_poses_in_the_worlds_units)
{
    percept_host_destroy(stage.host);
    stage.host = stage_connect("castle", "unreal");
    stage_set_up();
    stage_move(PLAYER, 1000, 0);
    percept_set_vector(percept_host_entity(stage.host, GUARD), "at", 12, -233, 7);
    percept_set_vector(percept_host_entity(stage.host, GUARD), "facing", 4, 3, 0);
    percept_client *clients[] = {stage_join(stage_token(stage_grant(1, 0))), relay(2, 0)};
    stage_frames(20);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        stage_catch_up(clients[i], i + 1);
        cr_assert(known_to(clients[i]) == 1 && percept_client_posed(clients[i], NULL, 0) == 0);
        percept_client_spectate(clients[i], (double[]){16100, 0, 0}, true);
        UNTIL(known_to(clients[i]) == 0)
        {
            service(clients[0]);
            stage_frames(1);
        }
        double at[3];
        double facing[3];
        cr_assert(percept_client_pose(clients[i], GUARD, at, facing));
        cr_assert(at[0] == 10 && at[1] == -235 && at[2] == 5);
        cr_assert(fabs(facing[0] - 0.8) < 0.01 && fabs(facing[1] - 0.6) < 0.01);
    }
    cr_assert_eq(percept_client_spectate(clients[0], (double[]){NAN, 0, 0}, true), PERCEPT_INVALID);
}

Test(summaries, a_relayed_client_is_refilled_when_new_and_cleared_when_revoked)
{
    percept_client *client = relay(1, PLAYER);
    stage_frames(20);
    stage_catch_up(client, 1);
    cr_assert_eq(percept_client_meter(client, GUARD, PLAYER), 1);
    client = stage.relayed[1] = stage_client(NULL, NULL);
    stage_catch_up(client, 1);
    cr_assert_eq(percept_client_meter(client, GUARD, PLAYER), 1);

    percept_client_spectate(client, (double[]){500, 0, 0}, true);
    UNTIL(stage_counter("forbidden") > 0)
    stage_frames(1);
    stage_frames(10);
    stage_catch_up(client, 1);
    cr_assert(known_to(client) == 1 && percept_client_posed(client, NULL, 0) == 0);
    percept_set_id(percept_host_item(stage.host, "revoke"), "id", 1);
    UNTIL(known_to(client) == 0 && stage_counter("clients") == 0)
    stage_frames(1);
}

Test(summaries, restoring_starts_an_epoch_with_none_of_the_later_state)
{
    percept_client *clients[] = {stage_join(stage_token(stage_grant(1, PLAYER))), relay(2, PLAYER)};
    percept_host_query(stage.host, "checkpoint", 1);
    stage_frames(1);
    int64_t saved_us = stage.time_us;
    stage_frames(20);
    stage_catch_up(clients[0], 1);
    stage_catch_up(clients[1], 2);
    uint64_t epoch = percept_client_epoch(clients[0]);
    cr_assert(known_to(clients[0]) == 1 && known_to(clients[1]) == 1);

    cr_assert_eq(percept_host_restore(stage.host, stage.checkpoint, stage.checkpoint_size),
                 PERCEPT_OK);
    stage.time_us = saved_us;
    UNTIL(percept_client_epoch(clients[0]) != epoch && percept_client_epoch(clients[1]) != epoch)
    service(clients[0]);
    cr_assert(known_to(clients[0]) == 0 && known_to(clients[1]) == 0);
    stage_frames(6);
    stage_catch_up(clients[0], 1);
    percept_summary summary = {.size = sizeof summary};
    cr_assert(percept_client_summary(clients[0], GUARD, &summary));
    cr_assert(summary.time_us > saved_us && summary.time_us <= stage.time_us);
}

/* Appends the records of each packet up to the last frame's, with their time and sequence. Packet
 * numbers are left out, since a slow machine causes resends. */
static void transcribe(struct raw_client *raw, uint64_t *reached, byte_array *transcript)
{
    while (*reached < stage.progress[1]) {
        struct client_packet message = raw_receive_message(raw);
        Percept__Link__Update *update =
            percept__link__update__unpack(NULL, message.size, message.bytes);
        if (update->sequence > *reached) {
            const uint64_t head[] = {(uint64_t)stage.time_us, update->time_us, update->sequence};
            array_append(transcript, (const unsigned char *)head, sizeof head);
            array_append(transcript, update->records.data, update->records.len);
            *reached = update->sequence;
        }
        Percept__Link__Ack ack = PERCEPT__LINK__ACK__INIT;
        ack.has_stream = ack.has_newest = ack.has_received = true;
        ack.stream = update->stream;
        ack.newest = update->number;
        ack.received = UINT64_MAX;
        raw_send_ack(raw, &ack);
        percept__link__update__free_unpacked(update, NULL);
    }
}

static void move_rivals(struct random *random, int frame)
{
    for (uint64_t id = 20; id < 40; id++) {
        if (frame > 0 && random_below(random, 20) == 0)
            percept_host_remove(stage.host, id);
        stage_move(id, random_between(random, -5, 20), random_between(random, -9, 9));
    }
    percept_host_sound(stage.host, 20, 95);
}

static byte_array play_with_rivals(uint64_t seed, const char *disclosure)
{
    percept_host_destroy(stage.host);
    stage.host = stage_connect(scratch_format("world-%d-%s", (int)seed, disclosure), "gltf");
    stage.time_us = 0;
    stage_set_up();
    percept_item *grant = stage_grant(1, PLAYER);
    percept_set_text(grant, "disclosure", disclosure);
    struct raw_client raw = raw_login(stage_token(grant));
    raw_receive_message(&raw);
    struct random random = {seed};
    byte_array transcript = {0};
    uint64_t reached = 0;
    for (int frame = 0; frame < 150; frame++) {
        if (seed != 0)
            move_rivals(&random, frame);
        stage_guard(4 + frame % 5, frame % 5);
        stage_move(PLAYER, frame < 100 ? 20 - frame / 8.0 : -9, 1);
        stage_frames(1);
        transcribe(&raw, &reached, &transcript);
    }
    raw_close(&raw);
    return transcript;
}

static bool rivals_show(const char *disclosure)
{
    byte_array alone = play_with_rivals(0, disclosure);
    cr_assert_gt(alone.count, 1000);
    bool differs = false;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        byte_array crowded = play_with_rivals(seed, disclosure);
        differs |=
            crowded.count != alone.count || memcmp(crowded.items, alone.items, alone.count) != 0;
        array_free(&crowded);
    }
    array_free(&alone);
    return differs;
}

Test(summaries, rivals_change_no_byte_of_what_a_self_player_decrypts)
{
    cr_assert_not(rivals_show("self"));
    cr_assert(rivals_show("all"));
}
