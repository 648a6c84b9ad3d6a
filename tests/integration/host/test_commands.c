/* `percept ping`, `explain` and `tune`, against a live world. */
#include "game.h"
#include "proto/host_link/keys.h"

#include <jansson.h>

static struct test_daemon daemon_under_test;
static struct host_game game;
static const char *secret_file;

#define LIVE(...)                                                                                  \
    RUN_PERCEPT(__VA_ARGS__, "--connect", daemon_under_test.host, "--secret-file", secret_file)

static struct host_game join(const char *world, bool allow_tuning)
{
    struct host_game joined = game_create();
    percept_set_text(percept_host_options(joined.host), "secret", SECRET);
    game_option(&joined, "allow_tuning", allow_tuning);
    game_connect(&joined, daemon_under_test.host, world);
    add_guard_and_thief(&joined);
    game_steps(&joined, 2);
    return joined;
}

static void start(void)
{
    secret_file = scratch_write("secret", SECRET "\n");
    daemon_under_test = test_daemon_start(WORDS("--secret-file", secret_file));
    game = join("match", true);
}

static void finish(void)
{
    game_end(&game);
    test_daemon_stop(&daemon_under_test);
}

TestSuite(commands, .init = start, .fini = finish);

static void assert_says(struct outcome outcome, int status, const char *part)
{
    cr_assert_eq(outcome.status, status, "%s%s", outcome.out, outcome.err);
    assert_contains(status == 0 ? outcome.out : outcome.err, part);
}

Test(commands, ping_lists_worlds_and_tells_a_refusal_from_an_absence)
{
    assert_says(LIVE("ping"), 0, "world match: 2 entities, 1 observers, at 0.100 s, tunable\n");
    assert_says(LIVE("ping", "--world", "mutch"), 2, "did you mean \"match\"");
    assert_says(RUN_PERCEPT("ping", "--connect", daemon_under_test.host), 2, "needs a secret");
    assert_says(RUN_PERCEPT("ping", "--connect", "nowhere"), 2, "has no port");
    assert_says(RUN_PERCEPT("ping", "--connect", scratch_format("unix:%s", scratch_path("none"))),
                3, "cannot reach perceptd");
}

Test(commands, explain_takes_ids_or_names)
{
    add_door(&game, 10);
    percept_set_text(add_enemy(&game, 3, -8, 0, 0), "name", "twin");
    percept_set_text(add_enemy(&game, 4, -9, 0, 0), "name", "twin");
    game_step(&game);
    struct outcome by_id = LIVE("explain", "1", "2");
    assert_says(by_id, 0, "sight: blocked by \"cell_door\" at 4.95 m");
    cr_assert_str_eq(LIVE("explain", "warden", "thief").out, by_id.out);
    assert_says(LIVE("explain", "warden", "twin"), 2, "such as 3 and 4");
    assert_says(LIVE("explain", "warden", "ghost"), 2, "no entity is named \"ghost\"");
    assert_says(LIVE("explain", "1", "404"), 2, "404");
}

Test(commands, explain_prints_the_line_that_a_scenario_would)
{
    json_t *line = json_loads(LIVE("explain", "1", "2", "--json").out, 0, NULL);
    const char *event = "";
    double t = 0;
    int target = 0, sensed = 0;
    cr_assert_eq(json_unpack(line, "{sF ss si s{s{sb}}}", "t", &t, "event", &event, "target",
                             &target, "senses", "sight", "sensed", &sensed),
                 0);
    cr_assert(t == 0.1 && target == THIEF && sensed);
    cr_assert_str_eq(event, "explain");
    json_decref(line);
}

Test(commands, explain_says_whether_a_client_is_sent_the_belief)
{
    add_enemy(&game, 3, -8, 0, 0);
    for (uint64_t entity = THIEF; entity <= 3; entity++) {
        percept_item *client = percept_host_item(game.host, "client");
        percept_set_id(client, "id", 20 + entity);
        percept_set_id(client, "entity", entity);
        percept_set_number(client, "relay", 1);
    }
    game_steps(&game, 5);
    assert_says(LIVE("explain", "1", "2", "--client", "22", "--json"), 0, "\"sent\":true");
    assert_says(LIVE("explain", "1", "2", "--client", "23"), 0, "disclosure");
    assert_says(LIVE("explain", "1", "2", "--client", "me"), 2, "--client");
}

Test(commands, tune_applies_in_the_next_frame)
{
    const char *file = scratch_write("near.yaml", "profiles:\n  guard:\n    sight: {range_m: 3}\n");
    assert_says(LIVE("tune", file), 0, "1 profile will apply in the next frame of world match");
    cr_assert(game_sees(&game, THIEF));
    game_step(&game);
    cr_assert_eq(last_event(&game, PERCEPT_EVENT_SENSE).reason, PERCEPT_REASON_OUT_OF_RANGE);
}

Test(commands, tune_gives_the_place_of_a_mistake_and_changes_nothing)
{
    const char *start_text = "profiles:\n  guard:\n    sight: {range_m: 3}\n  captain:\n";
    const char *misspelt = scratch_format("%s    sight: {rang_m: 3}\n", start_text);
    const char *orphan = scratch_format("%s    extends: sergeant\n", start_text);
    assert_says(LIVE("tune", scratch_write("misspelt.yaml", misspelt)), 2, "misspelt.yaml:5:");
    assert_says(LIVE("tune", scratch_write("orphan.yaml", orphan)), 2, "orphan.yaml:5:");
    assert_says(LIVE("tune", scratch_write("bare.yaml", "duration_s: 1\n")), 2, "nothing to tune");
    game_step(&game);
    cr_assert(game_sees(&game, THIEF));
}

Test(commands, tune_refuses_an_unknown_profile_and_says_what_it_did_not_send)
{
    const char *misspelt = scratch_write("a.yaml", "profiles:\n  gaurd: {sight: {range_m: 3}}\n");
    assert_says(LIVE("tune", misspelt), 2, "a.yaml:2:3: ");
    assert_says(LIVE("tune", misspelt), 2, "did you mean \"guard\"?");
    const char *more = "profiles: {base: {sight: {gain: 2}}, guard: {extends: base}}\n"
                       "materials: {glass: {sight: 1}}\nentities: []\nx-note: 1\n";
    assert_says(LIVE("tune", scratch_write("b.yaml", more)), 0,
                "only profiles are tuned: each material, entities\n");
}

Test(commands, tune_needs_the_hosts_leave_and_the_whole_secret)
{
    const char *file = scratch_write("near.yaml", "profiles: {guard: {sight: {range_m: 3}}}\n");
    struct host_game ranked = join("ranked", false);
    assert_says(LIVE("tune", file), 2, "has 2 worlds");
    assert_says(LIVE("tune", file, "--world", "ranked"), 2, "allow_tuning");

    struct link_keys keys;
    char key[LINK_INSPECTOR_TEXT_BYTES];
    cr_assert_null(link_keys_derive(SECRET, &keys));
    link_keys_inspector_text(&keys, key);
    secret_file = scratch_write("key", key);
    assert_says(LIVE("explain", "1", "2", "--world", "match"), 0, "sight");
    assert_says(LIVE("tune", file, "--world", "match"), 2, "may only read");
    game_step(&game);
    game_step(&ranked);
    cr_assert(game_sees(&game, THIEF) && game_sees(&ranked, THIEF));
    game_end(&ranked);
}
