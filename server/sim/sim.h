/* One world's simulation. It has no clock, I/O or globals: the same frames give the same events on
 * any machine and any number of threads. One thread at a time may call into it. */
#pragma once

#include "base/facts.h"
#include "base/workers.h"
#include "sim/summaries/world_view.h"
#include "sim/world/frame.h"
#include "sim/world/limits.h"

/* Raised whenever the same frames would give other events. */
#define SIM_VERSION 2

struct sim;
struct sense;
struct archive_writer;

struct sim_options {
    enum coordinates coordinates;
    const struct world_limits *limits; /* copied; NULL for the defaults */
    struct workers *workers;           /* borrowed; NULL for the calling thread alone */
    const struct sense *const *senses; /* ends with NULL; NULL for the built-in ones */
    bool portable;       /* without vector instructions, to prove that they change nothing */
    bool without_caches; /* to prove that they change nothing */
};

struct sim_stats {
    size_t entities, observers, beliefs, active_senses;
    uint64_t rays;            /* asked for by the last frame, however they were answered */
    uint64_t deferred_pairs;  /* that the ray budget left for a later frame */
    int64_t oldest_sample_us; /* how long the longest-deferred pair has waited */
};

/* A result or an answer, and all that it points to, lasts until the next call that makes one. */
struct sim_result {
    const struct event *events;
    size_t event_count;
    struct sim_stats stats;
    bool started_level; /* the frame had a `reset` */
};

struct sim_answer {
    /* visible: the strength; in_range: 1 or 0; sensor: its value; others: how many there are */
    double value;
    const uint64_t *ids; /* all_in_range, and a sensor of targets */
    size_t id_count;
    bool is_list; /* whether `ids` is the answer, even when empty */
    /* lines_of_sight: what passes along each, 0 to 1. search_points: x, y and z in the world's
     * coordinates and a share, for each. */
    const double *numbers;
    size_t number_count;
    const char *warning;         /* for the host, beside the answer; or NULL */
    const struct event *beliefs; /* beliefs */
    size_t belief_count;
    /* explain: as its JSON line has it, in the world's coordinates. Each sense and the whole have a
     * `text` that says it in one line. */
    struct fact *facts;
};

struct sim *sim_create(const struct sim_options *options);
void sim_destroy(struct sim *sim);

/* A bad item is refused alone, with an event. So is a bad time: the items then apply at the last
 * frame's time, and the refusal's item is SIZE_MAX. */
struct sim_result sim_step(struct sim *sim, const struct frame *frame);

/* Answers from the last frame's world, and changes nothing. */
bool sim_query(struct sim *sim, const struct item *query, struct sim_answer *answer,
               struct error *error);

const struct world_view *sim_world_view(const struct sim *sim);

/* An `active` event for each sense whose start the host has been told of, and not yet its end. */
struct sim_result sim_active_senses(struct sim *sim);
/* Those, and an event for each state, threat, awareness, alert and sensor that is not at rest.
 * One that no subscription selects has the phase `instant`. */
struct sim_result sim_list_state(struct sim *sim);

/* Appends the meshes that its occluders place. Borrowed. */
void sim_placed_models(const struct sim *sim, model_array *models);

/* An occluder that is a mesh, or a tile of the walkable surface. */
struct mesh_placement {
    uint64_t occluder, mesh_id; /* the id is 0 if the game has released it */
    struct model *model;        /* borrowed; NULL while it is missing after a restore */
    bool is_tile;               /* `occluder` is then the tile's id */
};

typedef ARRAY(struct mesh_placement) placement_array;

void sim_placements(const struct sim *sim, placement_array *placements);
/* Applies items of MESH_UPDATE_VERB between frames, as a step would. */
void sim_update_meshes(struct sim *sim, const struct frame *updates);

/* Appends a checkpoint: all state but the meshes, which it names by hash. */
void sim_save(const struct sim *sim, byte_array *bytes);
/* The same through a writer of the caller's, which may defer the encoding. */
void sim_write(const struct sim *sim, struct archive_writer *writer);
/* A new simulation that goes on from a checkpoint, or NULL. The coordinates must be the same. An
 * occluder whose mesh is not among `models` waits for it. */
struct sim *sim_load(const struct sim_options *options, const void *bytes, size_t size,
                     struct model *const *models, size_t model_count, struct error *error);
