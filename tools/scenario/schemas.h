/* The keys that only scenarios have. All others are the simulation's or the daemon's. */
#pragma once

#include "base/settings.h"

#define TICK_HZ_LEAST 0.001
#define TICK_HZ_MOST 10000.0

struct step_time {
    int64_t time_us, delay_us;
    bool once;
};

/* How an entity moves. */
struct gait {
    double speed_mps;
    double footsteps_db; /* NaN for none */
};

struct walk_fields {
    uint64_t id;
    struct vec3 to;
    struct field via;
    struct gait gait;
    bool turn;
};

struct patrol_fields {
    uint64_t id;
    struct field route, facing;
    struct gait gait;
    int64_t wait_us;
};

struct pan_fields {
    uint64_t id;
    double half_angle_deg;
    int64_t period_us;
};

struct hunt_fields {
    uint64_t id, target;
    struct gait gait;
};

struct client_extras {
    const char *name;
    int64_t join_us;
};

/* scenario_schema fills a struct scenario_settings. */
extern const struct schema scenario_schema, step_time_schema, poses_schema;
extern const struct schema walk_schema, patrol_schema, pan_schema, hunt_schema;
/* What a scenario adds to the `occluder` and `client` verbs. */
extern const struct schema occluder_extras_schema, client_extras_schema;

/* `base` with the table of `extras` after its own. */
struct schema schema_with(const struct schema *base, const struct schema *extras);
