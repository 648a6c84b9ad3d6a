/* `percept token`, `percept watch`, `percept explain --client`, and the independent client. */
#include "integration/clients/stage.h"
#include "spectate/meters.h"

#include <string.h>

#define LIVE "--connect", stage.daemon.host, "--secret-file", stage.secret_file

static void start(void)
{
    stage_start(NULL);
}

TestSuite(commands, .init = start, .fini = stage_stop);

static void expect(struct outcome outcome, int status, const char *words)
{
    cr_assert_eq(outcome.status, status, "%s", outcome.err);
    const char *text = status == 0 ? outcome.out : outcome.err;
    cr_assert_not_null(strstr(text, words), "%s", text);
}

Test(commands, token_makes_secrets_and_an_inspector_key_that_cannot_sign)
{
    const char *secret = RUN_PERCEPT("token", "--new-secret").out;
    cr_assert_eq(strspn(secret, "0123456789abcdef"), 64);
    cr_assert_str_neq(secret, RUN_PERCEPT("token", "--new-secret").out);
    const char *key = scratch_write("key", RUN_PERCEPT("token", "--inspector-key", LIVE).out);
    expect(RUN_PERCEPT("ping", "--connect", stage.daemon.host, "--secret-file", key), 0, "arena");
    expect(RUN_PERCEPT("token", "--connect", stage.daemon.host, "--secret-file", key), 2,
           "cannot sign");
    expect(RUN_PERCEPT("token", "--inspector-key"), 2, "--secret-file");
    expect(RUN_PERCEPT("token", LIVE, "--entity", "-1"), 2, "--entity");
    expect(RUN_PERCEPT("token", LIVE, "--role", "player"), 2, "entity is needed");
    expect(RUN_PERCEPT("token", LIVE, "--world", "yard"), 2, "yard");
}

Test(commands, watch_prints_summaries_and_poses_until_it_is_stopped)
{
    stage_frames(40);
    struct process watch = START_PERCEPT("watch", LIVE, "--json", "--poses");
    process_await(&watch, watch.out_path, "\"state\":\"tracked\"");
    process_await(&watch, watch.out_path, "{\"event\":\"pose\",\"observer\":1,\"at\":[0");
    percept_host_remove(stage.host, GUARD);
    stage_frames(6);
    process_await(&watch, watch.out_path, "\"at\":null");
    expect(process_end(&watch, SIGINT), 0, "\"awareness\":\"unaware\",\"targets\":[]");
}

Test(commands, watch_takes_a_token_and_a_viewpoint_and_names_bad_input)
{
    stage_frames(40);
    const char *token = scratch_write("token", RUN_PERCEPT("token", LIVE).out);
    expect(RUN_PERCEPT("watch", "--token-file", token, "--client-address", stage.daemon.client,
                       "--duration-s", "0"),
           0, "fully_aware");
    struct outcome far = RUN_PERCEPT("watch", LIVE, "--at", "500,0,0", "--duration-s", "0");
    cr_assert(far.status == 0 && *far.out == '\0');
    expect(RUN_PERCEPT("watch", LIVE, "--at", "1,2"), 2, "three numbers");
    expect(RUN_PERCEPT("watch", "--token-file", token), 2, "--client-address");
    expect(RUN_PERCEPT("watch", "--connect", scratch_format("unix:%s", scratch_path("none"))), 3,
           "none");
}

Test(commands, watch_shows_names_only_to_one_who_may_inspect_the_world)
{
    percept_set_text(percept_host_entity(stage.host, GUARD), "name", "w\u00e4chter");
    percept_set_text(percept_host_entity(stage.host, PLAYER), "name", "thief");
    stage_frames(40);
    expect(RUN_PERCEPT("watch", LIVE, "--names", "--duration-s", "0"), 0, "thief");
    struct process watch = START_PERCEPT("watch", LIVE, "--names", "--json");
    process_await(&watch, watch.out_path, "\"target_name\":\"thief\"");
    process_await(&watch, watch.out_path, "chter\"");
    sleep_ms(300);
    stage_guard(4, 1);
    percept_set_text(percept_host_entity(stage.host, 4), "name", "late");
    stage_frames(20);
    process_await(&watch, watch.out_path, "\"observer_name\":\"late\"");
    cr_assert_eq(process_end(&watch, SIGINT).status, 0);

    const char *token = scratch_write("token", RUN_PERCEPT("token", LIVE).out);
    expect(RUN_PERCEPT("watch", "--token-file", token, "--client-address", stage.daemon.client,
                       "--connect", stage.daemon.host, "--names"),
           2, "--names needs the host link");
}

Test(commands, meters_are_sorted_by_confidence_and_fit_the_screen)
{
    percept_client *client = stage_join(stage_token(stage_grant(1, 0)));
    stage_frames(40);
    stage_guard(4, 1);
    stage_move(RIVAL, 9, 0);
    stage_frames(8);
    stage_catch_up(client, 1);
    const char *path = scratch_path("screen");
    FILE *out = fopen(path, "w");
    meters_draw(out, client, &(struct name_directory){0}, "Watching.", 6);
    fclose(out);
    const char *screen = scratch_read(path, NULL);
    const char *first =
        strstr(screen, "awareness\033[K\n       1       2 [\033[31m####################");
    cr_assert(first && strstr(first, "and 2 more"), "%s", screen);
}

Test(commands, explain_says_why_a_client_is_or_is_not_sent_a_belief)
{
    stage_join(stage_token(stage_grant(1, PLAYER)));
    stage_join(stage_token(stage_grant(2, RIVAL)));
    stage_grant(3, PLAYER);
    stage_frames(20);
    const char *const said[] = {"sent as target 1", "its disclosure is self", "not logged in",
                                "no client of this id"};
    for (int id = 1; id <= 4; id++)
        expect(RUN_PERCEPT("explain", "1", "2", LIVE, "--client", scratch_format("%d", id)), 0,
               said[id - 1]);
}

static percept_item *spectator_with_gem(void)
{
    percept_item *grant = stage_grant(1, 0);
    percept_set_id(grant, "entity", PLAYER);
    percept_set_number(grant, "light", true);
    return grant;
}

Test(commands, watch_prints_the_light_gem_of_its_token)
{
    percept_set_number(percept_host_item(stage.host, "world"), "ambient_light", 0.2);
    const char *token = scratch_write("token", stage_token(spectator_with_gem()));
    stage_frames(1);
    expect(RUN_PERCEPT("watch", "--token-file", token, "--client-address", stage.daemon.client,
                       "--json", "--duration-s", "0"),
           0, "{\"event\":\"light\",\"client\":\"watch\",\"value\":0.2}");
}

Test(commands, a_client_written_from_the_protocol_page_gets_the_same_summaries)
{
    percept_set_number(percept_host_profile(stage.host, "guard"), "belief.detect", 0.4);
    for (uint64_t id = 1000; id < 1200; id++)
        stage_guard(id, -1.25);
    stage_move(PLAYER, 10, -2.5);
    percept_set_number(percept_host_item(stage.host, "world"), "ambient_light", 0.996);
    const char *token = stage_token(spectator_with_gem());
    stage_frames(200);
    struct process python = process_start(
        WORDS("/usr/bin/python3", source_path("tests/integration/clients/independent_client.py"),
              stage.daemon.client, token));
    process_await(&python, python.out_path, "up to date with 201 observers");
    process_await(&python, python.out_path, "light 0.996");
    process_await(&python, python.out_path,
                  "1199 at 10000000 us: awareness 4, detect 0.4, targets [(2, 1.0, 3, 2, True, "
                  "[10.0, 0.0, -2.5])], "
                  "pose ([0.0, 0.0, -1.25], [127, 0, 0])");
    percept_host_remove(stage.host, GUARD);
    stage_frames(6);
    process_await(&python, python.out_path, "up to date with 200 observers");
    percept_set_id(percept_host_item(stage.host, "revoke"), "id", 1);
    stage_frames(1);
    expect(process_wait(&python), 0, "refused with code 6");
}
