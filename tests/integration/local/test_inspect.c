/* `percept` against a game that serves inspectors from inside its poll. */
#include "integration/host/game.h"
#include "proto/host_link/keys.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

static struct host_game game;
static const char *address;

static const char *free_address(void)
{
    struct sockaddr_in bound = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof bound;
    int handle = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(bind(handle, (struct sockaddr *)&bound, size), 0);
    cr_assert_eq(getsockname(handle, (struct sockaddr *)&bound, &size), 0);
    close(handle);
    return scratch_format("127.0.0.1:%d", ntohs(bound.sin_port));
}

static void start(const char *secret)
{
    address = free_address();
    game = game_create();
    percept_set_text(percept_host_options(game.host), "inspect_listen", address);
    if (secret)
        percept_set_text(percept_host_options(game.host), "secret", secret);
    game_option(&game, "allow_tuning", 1);
    game_connect(&game, "local:", "match");
    add_guard_and_thief(&game);
    add_door(&game, 10);
    game_steps(&game, 2);
}

/* Polls as a game does until the command ends. */
static void assert_says(struct process command, int status, const char *part)
{
    for (int64_t end_ms = now_ms() + PATIENCE_MS; process_running(&command); sleep_ms(1)) {
        cr_assert_lt(now_ms(), end_ms);
        assert_ok(&game, percept_host_poll(game.host, 0));
    }
    struct outcome outcome = process_wait(&command);
    cr_assert_eq(outcome.status, status, "%s%s", outcome.out, outcome.err);
    assert_contains(status == 0 ? outcome.out : outcome.err, part);
}

#define ASK(...) START_PERCEPT(__VA_ARGS__, "--connect", address)

Test(inspect_listen, explain_and_ping_are_answered_inside_poll)
{
    start(NULL);
    assert_says(ASK("ping"), 0, "world match: 2 entities, 1 observers, at 0.100 s");
    assert_says(ASK("explain", "warden", "thief"), 0, "blocked by \"cell_door\"");
    assert_says(ASK("explain", "1", "2", "--world", "other"), 2, "has only \"match\"");
    game_end(&game);
}

Test(inspect_listen, the_secret_is_needed_and_an_inspector_key_only_reads)
{
    start(SECRET);
    struct link_keys keys;
    char key[LINK_INSPECTOR_TEXT_BYTES];
    cr_assert_null(link_keys_derive(SECRET, &keys));
    link_keys_inspector_text(&keys, key);
    const char *key_file = scratch_write("key", key),
               *secret_file = scratch_write("secret", SECRET);
    const char *wrong_file = scratch_write("wrong", SECRET "!");
    const char *tuning = scratch_write("tune.yaml", "profiles: {guard: {sight: {range_m: 5}}}\n");

    assert_says(ASK("ping"), 2, "needs a secret");
    assert_says(ASK("ping", "--secret-file", wrong_file), 2, "the secret is not");
    assert_says(ASK("explain", "1", "2", "--secret-file", key_file), 0, "cell_door");
    assert_says(ASK("tune", tuning, "--secret-file", key_file), 2, "may only read");
    assert_says(ASK("tune", tuning, "--secret-file", secret_file), 0, "");
    percept_set_id(percept_host_item(game.host, "remove_occluder"), "id", 10);
    game_step(&game);
    cr_assert_not(game_sees(&game, THIEF), "the tuned range is shorter than the distance");
    game_end(&game);
}

static void assert_cannot_listen(const char *at, const char *cause)
{
    struct host_game other = game_create();
    percept_set_text(percept_host_options(other.host), "inspect_listen", at);
    cr_assert_neq(percept_host_connect(other.host, "local:", "other", 0), PERCEPT_OK);
    assert_contains(percept_host_error(other.host), cause);
    game_end(&other);
}

Test(inspect_listen, an_address_that_is_open_or_taken_is_refused)
{
    start(NULL);
    assert_cannot_listen("0.0.0.0:7400", "is not a loopback address, and there is no secret");
    assert_cannot_listen("127.0.0.1", "has no port");
    assert_cannot_listen(address, "already in use");
    game_end(&game);
}
