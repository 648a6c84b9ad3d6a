#include "sim/senses/hearing/settings.h"

#define ROW(...) SETTING(struct hearing_settings, __VA_ARGS__)

static const char *const routes_names[] = {
    [ROUTES_OPENINGS] = "openings", [ROUTES_WALKABLE] = "walkable", NULL};

static const struct setting rows[] = {
    SENSE_ENABLED(struct hearing_settings),
    ROW(threshold_db, NUMBER, 30, -100, 300, "It hears only what arrives louder than this."),
    ROW(range_m, NUMBER, 150, 0, 1e5, "It hears only what starts within this, in a straight line."),
    ROW(box_m, TRIPLE, 0, 0, 2e5, "The size of a box round its ear that replaces range_m.",
        .flags = SETTING_OPTIONAL),
    ROW(routes, CHOICE, ROUTES_OPENINGS, 0, 0,
        "How sound gets round corners: by openings alone, or over the walkable surface too.",
        .choices = routes_names),
    ROW(spread_m, NUMBER, 0, 0, 10, "An obstacle narrower than twice this costs at most 3 dB."),
    ROW(masking, BOOL, false, 0, 1,
        "Whether steady sounds drown quieter ones, as ambient_db does."),
    SETTING_AS("habituation_s", struct hearing_settings, habituation_us, SECONDS, 0, 0,
               SECONDS_LIMIT,
               "How soon it stops hearing a steady sound that is not an enemy's; 0 is never."),
    ROW(alarm_db, NUMBER, 90, -100, 1000, "A one-off sound that arrives this loud is an alarm."),
    ROW(alarm_confidence, NUMBER, 0.65, 0, 1, "The least confidence after an alarm."),
    SENSE_PULSE(struct hearing_settings),
    SENSE_GAIN(struct hearing_settings, 0.15),
    SENSE_GRACE(struct hearing_settings, 2),
    SENSE_INTERVAL(struct hearing_settings, 0.1),
};

const struct settings_table hearing_table =
    SETTINGS_TABLE("hearing", struct hearing_settings, rows);
