/* A perceptd of our own, on free loopback ports. It cannot outlive this process. */
#pragma once

#include "cli/child_process.h"

struct private_daemon {
    struct child_process *process; /* NULL while there is none */
    char address[64];
};

/* Looks for perceptd beside this program, then in its build tree, then on PATH. Returns once it is
 * listening. `secret_file` may be NULL. Stop it even after a failure. */
bool private_daemon_start(struct private_daemon *daemon, const char *secret_file,
                          struct error *error);
/* False if it did not end cleanly. */
bool private_daemon_stop(struct private_daemon *daemon, struct error *error);
