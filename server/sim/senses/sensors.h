/* Sensors: named values for behaviour trees and planners. They feed no belief. */
#pragma once

#include "sim/world/outbox.h"
#include "sim/world/world.h"

enum sensor_output {
    OUTPUT_BOOLEAN,
    OUTPUT_COUNT,
    OUTPUT_NEAREST_DISTANCE,
    OUTPUT_TARGETS
};

struct sensor_settings {
    bool enabled, line_of_sight;
    double radius_m, half_angle_deg, cos_half_angle;
    const char *tag, *category;
    uint32_t detect_layers, obstruct_layers, output;
    int64_t interval_us;
};

typedef ARRAY(uint64_t) id_array;

struct sensor {
    const char *key;
    const struct sensor_settings *settings;
    int64_t due_us, changed_us;
    double value; /* for a list, its length */
    id_array ids; /* for a list, ascending */
    struct visibility_cache *cache;
};

struct sensor_set {
    ARRAY(struct sensor) all; /* by key */
};

/* What one thread works with. */
struct sensor_scratch {
    slot_array near;
    id_array ids;
    uint64_t rays;
    ARRAY(struct sight_target) targets;
    struct sight_scratch *sight;
    bool without_caches;
};

extern const struct settings_table sensor_table;

/* Follows a change to the observer. A sensor that stops goes back to 0, so that none is stale. */
void sensors_reconcile(struct sensor_set *sensors, const struct entity *observer,
                       struct event_outbox *outbox);
/* Measures it now, and raises an event if its value has changed. */
void sensor_poll(struct sensor *sensor, const struct entity *observer,
                 struct sensor_scratch *scratch, struct event_outbox *outbox);
/* The settings that the observer's profile has for this key; or NULL, with an error. */
const struct sensor_settings *sensor_declared(const struct world *world,
                                              const struct entity *observer, const char *key,
                                              struct error *error);
/* Polls those that are due. */
void sensors_update(struct sensor_set *sensors, const struct entity *observer,
                    struct sensor_scratch *scratch, struct event_outbox *outbox);
/* The value now. Leaves the targets found, ascending, in the scratch's `ids`. */
double sensor_measure(const struct world *world, const struct entity *observer,
                      const struct sensor_settings *settings, struct sensor_scratch *scratch);
/* NULL if there is none. */
struct sensor *sensors_find(const struct sensor_set *sensors, const char *key);
void sensors_free(struct sensor_set *sensors);
void sensor_scratch_free(struct sensor_scratch *scratch);
