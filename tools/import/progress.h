/* A bar on standard error, which appears only on a terminal and only once work has taken a while.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one shows nothing. */
struct progress {
    const char *label;
    uint64_t next_ns;
    bool drawn;
};

struct progress progress_start(const char *label);
/* Cheap enough to call for every line of a file. */
void progress_update(struct progress *progress, uint64_t done, uint64_t total);
/* Wipes the bar. */
void progress_end(struct progress *progress);
