#include "sim/summaries/replication.h"

#define ROW(...) SETTING(struct replication_settings, __VA_ARGS__)

static const struct setting rows[] = {
    ROW(enabled, BOOL, false, 0, 1, "Whether clients get this observer's summary."),
    ROW(max_targets, INTEGER, 3, 1, SUMMARY_TARGETS_MAX, "The most targets in a summary."),
    SETTING_AS("interval_s", struct replication_settings, interval_us, SECONDS, 0.25, 0, 3600,
               "The least game time between two summaries to one client."),
    ROW(use_relevance, BOOL, true, 0, 1, "Whether min_confidence and relevance_range_m apply."),
    ROW(relevance_range_m, NUMBER, 150, 0, 1e6,
        "Leaves out targets believed to be further from the client's viewpoint; 0 is no test."),
    ROW(min_confidence, NUMBER, 0.1, 0, 1, "Leaves out targets with less confidence."),
    ROW(early, BOOL, false, 0, 1,
        "Whether undetected and remembered beliefs above min_confidence are sent too, so that a "
        "meter rises from 0 and falls to 0."),
    ROW(skip_unchanged, BOOL, true, 0, 1, "Whether a summary is sent only when it has changed."),
    ROW(confidence_delta, NUMBER, 0.02, 0, 1, "The move in confidence that counts as a change."),
    ROW(position_delta_m, NUMBER, 0.25, 0, 1e6, "The move in position that counts as a change."),
    ROW(observer_range_m, NUMBER, 0, 0, 1e6,
        "An observer further from the client's viewpoint has an empty summary; 0 is no test."),
};

const struct settings_table replication_table =
    SETTINGS_TABLE("replication", struct replication_settings, rows);
