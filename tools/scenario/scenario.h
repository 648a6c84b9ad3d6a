/* A scenario file, read and checked. docs/scenarios.md has the format. */
#pragma once

#include "files/yaml/items.h"

/* The occluder that places `level`. */
#define LEVEL_OCCLUDER_ID UINT64_MAX

enum {
    SCENARIO_MAX_CLIENTS = 256
};

struct scenario_settings {
    int64_t duration_us;
    double tick_hz;
    uint32_t coordinates, level_coordinates;
    const char *level;
    double level_scale;
};

enum step_kind {
    STEP_ITEM, /* goes to the daemon as it is */
    STEP_QUERY,
    STEP_WALK,
    STEP_POSES
};

struct step {
    int64_t time_us;
    size_t order; /* among steps of the same time */
    enum step_kind kind;
    struct file_item source;
};

/* A level file to upload. Its mesh id is its index plus 1. */
struct scenario_mesh {
    const char *path;
    struct place place;
};

struct scenario_client {
    const char *name;
    uint64_t entity;
    bool relay;
    int64_t join_us;
    struct file_item grant; /* the `client` item; its id is the client's index plus 1 */
};

/* It points into the document that it was read from. */
struct scenario {
    struct arena arena;
    const struct node *root;
    struct scenario_settings settings;
    ARRAY(struct step) steps; /* in order of time; what the file lists comes first */
    ARRAY(struct scenario_mesh) meshes;
    ARRAY(struct scenario_client) clients;
};

/* Free it even after a failure. `expect` is left in `root`, for expectations_read. */
bool scenario_read(const struct node *root, struct scenario *scenario, struct error *error);
void scenario_free(struct scenario *scenario);

/* The id in the field `name`, or 0. */
uint64_t step_id(const struct step *step, const char *name);
