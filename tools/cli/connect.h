/* What the commands that work with a live daemon share: their flags, and connecting. */
#pragma once

#include "cli/command.h"
#include "proto/host_link/address.h"

#include <percept/host.h>

#define CONNECT_DEFAULT_WORLD "default"

enum {
    CONNECT_TIMEOUT_MS = 5000,
    ANSWER_TIMEOUT_MS = 30000
};

/* Rows for a command's list of flags. */
/* clang-format off */
#define CONNECT_FLAGS                                                                              \
    {"connect", "ADDR", "The daemon, as IP:PORT or unix:PATH (" LINK_DEFAULT_ADDRESS ")."},        \
    {"world", "NAME", "The world, if the daemon has more than one."},                              \
    {"secret-file", "FILE", "The daemon's secret, if it has one."}
/* clang-format on */

/* The flag's value, or its default. */
const char *connect_address(const struct arguments *arguments);
const char *connect_world(const struct arguments *arguments);

/* A host that is not yet connected, with --secret-file among its options. Never NULL. */
percept_host *connect_prepare(const struct arguments *arguments);

/* Connects as an inspector of the world that --world names, or else of the daemon's only one. With
 * a NULL `world` it needs none. On failure it leaves nothing to free. */
enum exit_status connect_inspector(const struct arguments *arguments, const char *world,
                                   percept_host **inspector, struct error *error);

/* Waits for the answer to the one query or tuning that is open. A refusal is EXIT_BAD_INPUT. */
enum exit_status connect_answer(percept_host *inspector, percept_event *reply, struct error *error);

/* Prints one line that holds a daemon's words, with no control character. */
void connect_print_line(const char *format, ...) PRINTF_LIKE(1, 2);

/* The exit status for what a call on `host` gave; on failure, `error` has the cause. */
enum exit_status connect_outcome(const percept_host *host, percept_status status,
                                 struct error *error);
