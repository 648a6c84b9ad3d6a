/* Games are tuned against these values, so those of a released preset never change. The scenarios
 * in tests/scenarios/presets say what they must feel like. */
#include "sim/world/presets.h"

#include "base/memory.h"

#define PRESET_PREFIX "percept/"

#define NUMBER NUMBERS_FIELD

/* A meter that starts at 0 and is sent often enough to be drawn smoothly. Clues replace tags. */
#define COMMON_FIELDS                                                                              \
    {.name = "notice_tags", .kind = FIELD_TEXTS}, NUMBER("replication.enabled", 1),                \
        NUMBER("replication.interval_s", 0.1), NUMBER("replication.min_confidence", 0.005),        \
        NUMBER("replication.confidence_delta", 0.01), NUMBER("replication.early", 1)

/* A slow leak lets a faint view add up, and long half-lives give time to walk over and look. */
#define LIVING_MEMORY                                                                              \
    NUMBER("belief.leak_per_s", 0.02), NUMBER("belief.suspected_half_life_s", 8),                  \
        NUMBER("belief.lost_half_life_s", 30), NUMBER("belief.remembered_half_life_s", 60),        \
        NUMBER("belief.place_radius_m", 4), NUMBER("alert.half_life_s", 60),                       \
        NUMBER("alert.gain", 1), NUMBER("search.speed_mps", 4)

/* Sound finds its own way and goes round a pillar, and a generator is cover, not a lasting alarm.
 */
#define LIVING_EARS                                                                                \
    TEXTS_FIELD("hearing.routes", "walkable"), NUMBER("hearing.spread_m", 0.5),                    \
        NUMBER("hearing.masking", 1), NUMBER("hearing.habituation_s", 20)

static const struct field guard[] = {
    TEXTS_FIELD("name", PRESET_PREFIX "guard"),
    COMMON_FIELDS,
    LIVING_MEMORY,
    LIVING_EARS,
    NUMBER("sight.detect_at_m", 2, 5, 15, 25, 30),
    NUMBER("sight.detect_after_s", 0.7, 1, 3, 8, 11),
    NUMBER("sight.motion_gain", 1),
    NUMBER("sight.spread", 0.75),
    NUMBER("sight.hold_s", 0.8),
    NUMBER("sight.max_step_m", 0.7),
    NUMBER("sight.see_through_m", 2),
    NUMBER("hearing.cap", 0.3), /* under belief.detect, so sound alone identifies nobody */
    NUMBER("touch.gain", 0.7),  /* 0.6 s to detected, which leaves time for a takedown */
};

static const struct field camera[] = {
    TEXTS_FIELD("name", PRESET_PREFIX "camera"),
    COMMON_FIELDS,
    NUMBER("belief.leak_per_s", 0.02),
    NUMBER("sight.range_m", 25),
    NUMBER("sight.half_angle_deg", 30),
    NUMBER("sight.angle_falloff", 0.2),
    NUMBER("sight.close_m", 0),
    NUMBER("sight.detect_at_m", 5, 25),
    NUMBER("sight.detect_after_s", 1.5, 4),
    NUMBER("sight.motion_gain", 0.5),
    NUMBER("sight.spread", 0.75),
    NUMBER("sight.hold_s", 0.8),
    NUMBER("sight.max_step_m", 0.7),
    NUMBER("hearing.enabled", 0),
    NUMBER("touch.enabled", 0),
};

static const struct field dog[] = {
    TEXTS_FIELD("name", PRESET_PREFIX "dog"),
    COMMON_FIELDS,
    LIVING_MEMORY,
    LIVING_EARS,
    NUMBER("sight.range_m", 20),
    NUMBER("sight.half_angle_deg", 100),
    NUMBER("sight.detect_at_m", 3, 10, 20),
    NUMBER("sight.detect_after_s", 0.7, 3, 10),
    NUMBER("sight.motion_gain", 3),
    NUMBER("sight.spread", 0.75),
    NUMBER("sight.hold_s", 0.8),
    NUMBER("sight.max_step_m", 0.7),
    NUMBER("sight.dark_vision", 0.4),
    NUMBER("sight.see_through_m", 5),
    NUMBER("hearing.threshold_db", 20),
    NUMBER("hearing.cap", 0.3),
    NUMBER("touch.gain", 2),
    NUMBER("senses.scent.radius_m", 4),
    NUMBER("senses.scent.gain", 0.3),
    NUMBER("senses.scent.cap", 0.3),
};

const struct preset presets[] = {{PRESET_PREFIX "guard", guard, COUNT_OF(guard)},
                                 {PRESET_PREFIX "camera", camera, COUNT_OF(camera)},
                                 {PRESET_PREFIX "dog", dog, COUNT_OF(dog)},
                                 {0}};
