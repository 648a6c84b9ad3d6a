/* A simulation that tests drive with one line of text for each item:
 * "entity id=1 at=0,0,0 profile=guard tags=a,b". */
#pragma once

#include "sim/sim.h"

#include <criterion/criterion.h>

struct sim_stage {
    struct sim *sim;
    struct sim_options options;
    struct arena arena;
    ARRAY(struct item) items;
    struct sim_result result;
    uint64_t hash; /* of every event so far */
};

struct sim_stage stage_open(struct sim_options options);
void stage_close(struct sim_stage *stage);

struct item parse_item(struct arena *arena, const char *line);
/* Adds an item to the next frame. */
void give(struct sim_stage *stage, const char *format, ...) PRINTF_LIKE(2, 3);
/* Runs the frame, whatever is refused. */
void try_step(struct sim_stage *stage, double time_s);
/* Runs the frame, and fails the test if anything is refused. */
void step(struct sim_stage *stage, double time_s);
struct sim_answer ask(struct sim_stage *stage, const char *format, ...) PRINTF_LIKE(2, 3);

/* The last frame's events of a kind: their number, and the first or NULL. */
size_t count_events(const struct sim_stage *stage, enum event_kind kind);
const struct event *first_event(const struct sim_stage *stage, enum event_kind kind);
/* The fact at a path of keys such as "senses/sight/text", or NULL. */
const struct fact *fact_at(const struct fact *root, const char *path);

/* Replaces the simulation with one restored from its checkpoint. */
void stage_restore(struct sim_stage *stage);

/* The built-in senses, each judging every entity with no index or shortcut. */
const struct sense *const *brute_force_senses(void);

#define PLAIN_SIGHT                                                                                \
    "sight.range_m=20 sight.half_angle_deg=45 sight.distance_falloff=0 sight.angle_falloff=0 "     \
    "sight.interval_s=0"
