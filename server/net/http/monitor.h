/* The daemon's /metrics and /healthz. HTTP has a thread of its own, so a slow scraper holds up
 * nothing; each request makes one round trip to the loop, so a stuck loop is unhealthy. */
#pragma once

#include "net/http/metrics.h"

#include <uv.h>

struct monitor;

/* Runs on the loop thread and fills in a zeroed `metrics`. Names are only borrowed, and the
 * monitor frees the array. */
typedef void monitor_collect(void *context, struct metrics *metrics);

/* `address` is "IP:PORT"; port 0 picks a free one. NULL on failure. */
struct monitor *monitor_start(uv_loop_t *loop, const char *address, monitor_collect *collect,
                              void *context, struct error *error);
/* "IP:PORT" as bound. */
const char *monitor_address(const struct monitor *monitor);
/* On the loop thread; the loop's next turn frees it. NULL is allowed. */
void monitor_stop(struct monitor *monitor);
