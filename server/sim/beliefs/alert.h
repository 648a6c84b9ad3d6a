/* What outlasts a belief: the clues that an observer knows of, and its level of alert. */
#pragma once

#include "sim/senses/evidence.h"

struct alert_settings {
    double half_life_s, gain;
};

extern const struct settings_table alert_table;

struct known_clue {
    uint32_t target;
    uint64_t serial;
};

struct alert {
    int64_t due_us; /* when mind_update_alert next has work to do */
    const struct alert_settings *settings;
    double level; /* at `raised_us` */
    int64_t raised_us;
    bool is_held;      /* at 1, by a hostile that is detected now */
    bool is_high;      /* the host was told of a level of 0.1 or more, and not yet of the fall */
    double extra_gain; /* every gain is multiplied by 1 plus this */
    ARRAY(struct known_clue) clues; /* by target */
};

double alert_level(const struct alert *alert, int64_t time_us);
bool alert_knows_clue(const struct alert *alert, uint32_t target, uint64_t serial);
/* Replaces any earlier clue in the same slot. A serial of 0 only forgets that one. */
void alert_note_clue(struct alert *alert, uint32_t target, uint64_t serial);
