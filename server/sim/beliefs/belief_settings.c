#include "base/exact_math.h"
#include "sim/beliefs/belief.h"
#include "sim/world/verb.h"

#define FULLY_AWARE 0.85

#define ROW(...) SETTING(struct belief_settings, __VA_ARGS__)
#define THRESHOLD(member, initial, help)                                                           \
    ROW(member, NUMBER, initial, 0, 1, help, .flags = SETTING_ABOVE)
#define HALF_LIFE(member, initial, help) ROW(member, NUMBER, initial, 1e-6, SECONDS_LIMIT, help)

static const struct setting rows[] = {
    THRESHOLD(suspect, 0.15, "The confidence at which a target is suspected."),
    THRESHOLD(detect, 0.35, "The confidence at which it is detected, and a meter is full."),
    THRESHOLD(track, 0.6, "The confidence at which it is tracked, given precise contact."),
    THRESHOLD(expire, 0.05, "The confidence at which a remembered target is forgotten."),
    ROW(release_ratio, NUMBER, 0.7, 0, 0.95,
        "A state or level is left at this share of its threshold.", .flags = SETTING_ABOVE),
    SETTING_AS("track_after_s", struct belief_settings, track_after_us, SECONDS, 0.5, 0,
               SECONDS_LIMIT, "The least time in detected before tracked."),
    SETTING_AS("min_lost_s", struct belief_settings, min_lost_us, SECONDS, 8, 0, SECONDS_LIMIT,
               "The least time in lost before remembered."),
    ROW(reacquire_gain, NUMBER, 2, 0, 1e4, "Multiplies the senses' gains in lost and remembered."),
    ROW(leak_per_s, NUMBER, 0.15, 0, 1e4, "How fast confidence drains while there is contact."),
    HALF_LIFE(suspected_half_life_s, 2,
              "Of confidence with no contact, in undetected and suspected."),
    HALF_LIFE(lost_half_life_s, 4, "Of confidence with no contact, in lost."),
    HALF_LIFE(remembered_half_life_s, 10, "Of confidence with no contact, in remembered."),
    ROW(place_radius_m, NUMBER, 0, 0, 1e5,
        "Sourceless stimuli further apart than this are separate beliefs; 0 makes them one."),
};

static bool finish(void *untyped, struct error *error)
{
    struct belief_settings *belief = untyped;
    if (!(belief->expire < belief->suspect && belief->suspect < belief->detect &&
          belief->detect < belief->track && belief->track < 1))
        return error_set(error,
                         "belief needs expire < suspect < detect < track < 1, but they are %g, %g, "
                         "%g and %g; otherwise its states would loop or stick",
                         belief->expire, belief->suspect, belief->detect, belief->track);
    double shortest_s = lesser(belief->suspected_half_life_s,
                               lesser(belief->lost_half_life_s, belief->remembered_half_life_s));
    belief->fastest_decay_per_s = greater(belief->leak_per_s, LN_2 / shortest_s);
    const double thresholds[] = {0, belief->suspect, belief->detect, belief->track, FULLY_AWARE};
    for (size_t level = 0; level < COUNT_OF(thresholds); level++)
        belief->awareness_thresholds[level] = lesser(thresholds[level], FULLY_AWARE);
    belief->awareness_thresholds[COUNT_OF(thresholds)] = INFINITY;
    for (enum state state = STATE_UNDETECTED; state < STATE_EXPIRED; state++)
        for (enum contact_kind contact = CONTACT_NONE; contact <= CONTACT_PRECISE; contact++)
            belief->dynamics[state][contact] = belief_dynamics_for(belief, state, contact);
    return true;
}

const struct settings_table belief_table =
    SETTINGS_TABLE_WITH("belief", struct belief_settings, rows, finish);
