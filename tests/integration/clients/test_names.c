/* Host names, against a resolver of the test's own: the linker sends getaddrinfo here. */
#include "integration/clients/stage.h"

#include <netdb.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool server_is_slow, late_is_known;
static atomic_int lookups_begun, lookups_ended;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list);
int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list);

int __wrap_getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                       struct addrinfo **list)
{
    lookups_begun++;
    while (server_is_slow)
        sleep_ms(1);
    const char *ip = strcmp(name, "six.test") == 0 ? "::1" : NULL;
    if (strcmp(name, "game-1.test") == 0 || (strcmp(name, "late.test") == 0 && late_is_known))
        ip = "127.0.0.1";
    struct addrinfo numeric = {.ai_flags = AI_NUMERICHOST, .ai_socktype = hints->ai_socktype};
    int status = ip ? __real_getaddrinfo(ip, service, &numeric, list) : EAI_NONAME;
    lookups_ended++;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void start(void)
{
    stage_start(NULL);
}

static void stop(void)
{
    server_is_slow = false;
    UNTIL(lookups_ended == lookups_begun)
    sleep_ms(1);
    stage_stop();
}

TestSuite(names, .init = start, .fini = stop);

static const char *named(const char *name, const char *address)
{
    return scratch_format("%s%s", name, strchr(address, ':'));
}

static percept_host *dial_host(const char *name)
{
    percept_host *host = percept_host_create();
    percept_set_text(percept_host_options(host), "secret_file", stage.secret_file);
    cr_assert_eq(percept_host_connect(host, named(name, stage.daemon.host), "yard", 0),
                 PERCEPT_DISCONNECTED);
    return host;
}

static percept_client *dial_client(const char *name)
{
    percept_client *client = stage_client(NULL, NULL);
    cr_assert_eq(percept_client_connect(client, named(name, stage.daemon.client),
                                        stage_token(stage_grant(1, PLAYER))),
                 PERCEPT_OK);
    return client;
}

Test(names, no_call_waits_for_a_slow_name_server)
{
    stage_join(stage_token(stage_grant(2, PLAYER)));
    cr_assert_eq(lookups_begun, 0, "an IP address needs no look-up");
    server_is_slow = true;
    percept_host *host = dial_host("game-1.test");
    percept_client *client = dial_client("game-1.test");
    percept_host_destroy(dial_host("game-1.test"));
    for (int frame = 0; frame < 20; frame++) {
        cr_assert_eq(percept_host_poll(host, 1), PERCEPT_DISCONNECTED);
        cr_assert_eq(percept_client_poll(client, 1), PERCEPT_DISCONNECTED);
    }
    UNTIL(lookups_begun >= 3)
    sleep_ms(1);
    cr_assert(lookups_begun == 3 && lookups_ended == 0);
    server_is_slow = false;
    cr_assert_eq(percept_host_poll(host, PATIENCE_MS), PERCEPT_OK, "%s", percept_host_error(host));
    stage_await(client, PERCEPT_OK);
    percept_host_destroy(host);
}

Test(names, an_unknown_name_is_reported_and_tried_again)
{
    percept_host *host = dial_host("late.test");
    percept_client *client = dial_client("late.test");
    UNTIL(strstr(percept_host_error(host), "name is not known"))
    percept_host_poll(host, 10);
    stage_expect_refusal(client, PERCEPT_DISCONNECTED, "name is not known");
    stage_expect_refusal(dial_client("six.test"), PERCEPT_DISCONNECTED, "no IPv4 address");
    late_is_known = true;
    cr_assert_eq(percept_host_poll(host, PATIENCE_MS), PERCEPT_OK, "%s", percept_host_error(host));
    stage_await(client, PERCEPT_OK);
    percept_host_destroy(host);
}

Test(names, a_mistyped_ip_address_is_no_name)
{
    const char *token = stage_token(stage_grant(1, PLAYER));
    const char *const bad[] = {"127.0.1:7401",  "127.0.0.256:7401", "0x7f000001:7401",
                               "a b.test:7401", "a..test:7401",     "udp://game-1.test:7401"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_eq(percept_client_connect(stage_client(NULL, NULL), bad[i], token),
                     PERCEPT_INVALID, "%s", bad[i]);
    cr_assert_eq(lookups_begun, 0);
}
