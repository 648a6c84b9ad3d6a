/* A profile's `replication` settings. */
#pragma once

#include "base/settings.h"

enum {
    SUMMARY_TARGETS_MAX = 8
};

struct replication_settings {
    bool enabled, use_relevance, skip_unchanged, early;
    uint32_t max_targets;
    int64_t interval_us;
    double relevance_range_m, observer_range_m;
    double min_confidence, confidence_delta, position_delta_m;
};

extern const struct settings_table replication_table;
