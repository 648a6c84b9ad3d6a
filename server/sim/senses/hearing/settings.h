/* A profile's `hearing.*`. */
#pragma once

#include "sim/senses/sense.h"

enum hearing_routes {
    ROUTES_OPENINGS,
    ROUTES_WALKABLE
};

struct hearing_settings {
    struct sense_settings common;
    double threshold_db, alarm_db, alarm_confidence, range_m;
    struct vec3 box_m;
    uint32_t routes; /* enum hearing_routes */
    double spread_m;
    bool masking;
    int64_t habituation_us;
};

extern const struct settings_table hearing_table;
