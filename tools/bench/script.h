/* A workload as the frames that a game would send. */
#pragma once

#include "bench/workload.h"
#include "sim/sim.h"

/* What a real game has and the best case lacks. All are off when zero. */
struct script_extras {
    bool default_profile;   /* sight samples ten times a second, with hysteresis */
    size_t piece_triangles; /* the level is placed as pieces of at most this many */
    size_t barrels, openings;
    double footstep_db, steady_db; /* of every target */
    bool ray_budget;               /* that never binds */
    bool sensors;
    size_t lights, moving_lights; /* in a dim world */
    bool preset;                  /* the guards are percept/guard */
};

/* Set the members before `meshes`, and leave the rest zero. */
struct script {
    const struct workload *workload;
    bool sniper;     /* the first observer sees 500 m */
    bool replicates; /* summaries are on */
    size_t doors;    /* that swing in every frame */
    struct script_extras extras;

    model_array meshes; /* by id, from 1 */
    ARRAY(struct item) items;
    struct arena arena;
};

/* The meshes that frame 0 will place. */
const model_array *script_meshes(struct script *script);
/* Frame 0 sets the world up. Each lasts until the next call. */
struct frame script_frame(struct script *script, int frame);
/* Adds an item to the present frame, with a copy of its fields. */
struct item *script_add_item(struct script *script, const char *verb, const struct field *fields,
                             size_t count);
void script_free(struct script *script);

/* A simulation in this process, playing a script. */
struct script_run {
    struct script script;
    struct sim *sim;
    struct sim_result result;
    uint64_t hash;          /* of all events so far */
    double cpu_ms, wall_ms; /* of the last step */
};

struct script_run script_run_start(struct script script, struct sim_options options);
void script_run_step(struct script_run *player, int frame);
/* Gives the megabytes that its simulation held. */
double script_run_stop(struct script_run *player);
