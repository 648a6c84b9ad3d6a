#include "integration/support/daemon.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

#define ANY_PORT "127.0.0.1:0"

enum {
    WORDS_MAX = 1 + DAEMON_FLAGS_MAX + 6 + 1
};

static const char *ready_address(const json_t *ready, const char *key)
{
    const char *address = json_string_value(json_object_get(ready, key));
    return scratch_format("%s", address ? address : "");
}

static void add_unless_given(const char **words, size_t *count, const char *flag, const char *value)
{
    for (size_t i = 1; i < *count; i++)
        if (strcmp(words[i], flag) == 0)
            return;
    words[(*count)++] = flag;
    words[(*count)++] = value;
}

static void launch(struct test_daemon *daemon)
{
    const char *words[WORDS_MAX] = {test_setting("PERCEPTD")};
    size_t count = 1;
    for (const char **flag = daemon->flags; *flag; flag++)
        words[count++] = *flag;
    add_unless_given(words, &count, "--host-listen", daemon->host);
    add_unless_given(words, &count, "--client-listen", daemon->client);
    add_unless_given(words, &count, "--http-listen", ANY_PORT);
    daemon->process = process_start(words);

    const char *line = process_await(&daemon->process, daemon->process.out_path, "\n");
    json_t *ready = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert(json_is_true(json_object_get(ready, "ready")), "not a ready line: %s", line);
    daemon->host = ready_address(ready, "host");
    daemon->client = ready_address(ready, "client");
    daemon->http = ready_address(ready, "http");
    json_decref(ready);
}

struct test_daemon test_daemon_start(const char *const *flags)
{
    struct test_daemon daemon = {.host = ANY_PORT, .client = ANY_PORT};
    for (size_t i = 0; flags && flags[i]; i++) {
        cr_assert(i < DAEMON_FLAGS_MAX);
        daemon.flags[i] = scratch_format("%s", flags[i]);
    }
    launch(&daemon);
    return daemon;
}

void test_daemon_stop(struct test_daemon *daemon)
{
    struct outcome outcome = process_end(&daemon->process, SIGTERM);
    cr_assert_eq(outcome.status, 0, "perceptd exited with %d:\n%s", outcome.status, outcome.err);
}

void test_daemon_kill(struct test_daemon *daemon)
{
    struct outcome outcome = process_end(&daemon->process, SIGKILL);
    cr_assert_eq(outcome.status, 128 + SIGKILL, "perceptd had already exited:\n%s", outcome.err);
}

void test_daemon_restart(struct test_daemon *daemon)
{
    cr_assert_not(process_running(&daemon->process));
    launch(daemon);
}

const char *test_daemon_log(const struct test_daemon *daemon)
{
    return scratch_read(daemon->process.err_path, NULL);
}
