/* Who detected whom in two runs of one match, and how the runs differ. */
#pragma once

#include "base/id_map.h"
#include "sim/sim.h"

#include <stdio.h>

enum run {
    RUN_RECORDED,
    RUN_CHANGED
};

/* A zeroed one is empty. */
struct changes {
    ARRAY(struct pair) pairs;
    struct id_map pair_by_key;
    struct {
        size_t frames;
        int64_t time_us;
    } runs[2];
    belief_view_array beliefs;
    struct arena names;
};

/* After each frame of each run. It looks at beliefs, since the host's subscriptions may have left
 * state events out. */
void changes_note(struct changes *changes, enum run run, const struct sim *sim);
/* Once, at the end. */
void changes_print(struct changes *changes, FILE *out);
void changes_free(struct changes *changes);
