/* A real perceptd from this build, on free loopback ports. A failure fails the test. */
#pragma once

#include "integration/support/process.h"

enum {
    DAEMON_FLAGS_MAX = 24
};

struct test_daemon {
    struct process process;
    const char *host, *client, *http; /* the addresses in its ready line */
    const char *flags[DAEMON_FLAGS_MAX + 1];
};

/* Returns once it is listening. `flags` is NULL or WORDS(...), and may name other addresses. */
struct test_daemon test_daemon_start(const char *const *flags);
/* SIGTERM. It must exit with 0, which under a sanitizer also means that it leaked nothing. */
void test_daemon_stop(struct test_daemon *daemon);
/* SIGKILL. */
void test_daemon_kill(struct test_daemon *daemon);
/* After either: a new daemon with the same flags, at the same host and client addresses. */
void test_daemon_restart(struct test_daemon *daemon);
/* What it has logged so far. */
const char *test_daemon_log(const struct test_daemon *daemon);
