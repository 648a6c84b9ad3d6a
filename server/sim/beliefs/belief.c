#include "sim/beliefs/belief.h"

#include "base/exact_math.h"

#define FADED 0.001
/* A rough wake sooner than this would cost more than the logarithm that it spares. */
#define ROUGH_WAKE_LEAST_S 0.04

double belief_confidence(const struct belief *belief, const struct bounds *bounds, int64_t time_us)
{
    double confidence = belief->start;
    if (time_us != belief->start_us && belief->speed_per_s > 0) {
        double left = exact_exp((double)(belief->start_us - time_us) * 1e-6 * belief->speed_per_s);
        confidence = belief->limit + (belief->start - belief->limit) * left;
    }
    return clamp(confidence, bounds->floor, bounds->ceiling);
}

static bool has_precise_contact(const struct belief *belief, int64_t time_us)
{
    return belief->precise || time_us < belief->precise_us;
}

/* The table of rules in docs/model.md, in its order. */
enum state belief_next_state(const struct belief *belief, const struct belief_settings *settings,
                             const struct bounds *bounds, double confidence, int64_t time_us)
{
    bool contact = belief_has_contact(belief, bounds, time_us);
    bool precise = has_precise_contact(belief, time_us);
    int64_t in_state_us = time_us - belief->entered_us;
    double release = settings->release_ratio;
    switch (belief->state) {
    case STATE_UNDETECTED:
        return confidence >= settings->suspect ? STATE_SUSPECTED : STATE_UNDETECTED;
    case STATE_SUSPECTED:
        if (confidence >= settings->detect && belief->target != 0)
            return STATE_DETECTED;
        return confidence <= release * settings->suspect ? STATE_UNDETECTED : STATE_SUSPECTED;
    case STATE_DETECTED:
        if (!contact)
            return STATE_LOST;
        if (confidence <= release * settings->detect)
            return STATE_SUSPECTED;
        return confidence >= settings->track && precise && in_state_us >= settings->track_after_us
                   ? STATE_TRACKED
                   : STATE_DETECTED;
    case STATE_TRACKED:
        if (!contact)
            return STATE_LOST;
        return !precise || confidence <= release * settings->track ? STATE_DETECTED : STATE_TRACKED;
    case STATE_LOST:
        if (contact)
            return confidence >= settings->detect ? STATE_DETECTED : STATE_LOST;
        return confidence <= settings->suspect && in_state_us >= settings->min_lost_us
                   ? STATE_REMEMBERED
                   : STATE_LOST;
    case STATE_REMEMBERED:
        if (contact)
            return confidence >= settings->suspect ? STATE_SUSPECTED : STATE_REMEMBERED;
        return confidence <= settings->expire ? STATE_EXPIRED : STATE_REMEMBERED;
    default:
        return STATE_EXPIRED;
    }
}

bool belief_has_faded(const struct belief *belief, const struct bounds *bounds, double confidence,
                      int64_t time_us)
{
    return belief->state == STATE_UNDETECTED && confidence <= FADED && !bounds->any &&
           !belief_has_contact(belief, bounds, time_us);
}

static double leak_per_s(const struct belief *belief, const struct belief_settings *settings,
                         const struct bounds *bounds, int64_t time_us)
{
    bool sure = belief->state == STATE_DETECTED || belief->state == STATE_TRACKED;
    if (sure && has_precise_contact(belief, time_us))
        return 0;
    if (belief_has_contact(belief, bounds, time_us))
        return settings->leak_per_s;
    return LN_2 / (belief->state == STATE_LOST         ? settings->lost_half_life_s
                   : belief->state == STATE_REMEMBERED ? settings->remembered_half_life_s
                                                       : settings->suspected_half_life_s);
}

bool belief_steer(struct belief *belief, const struct belief_settings *settings,
                  const struct bounds *bounds, double confidence, int64_t time_us)
{
    bool searching = belief->state == STATE_LOST || belief->state == STATE_REMEMBERED;
    double rise = belief->rate * (searching ? settings->reacquire_gain : 1);
    double speed = rise + leak_per_s(belief, settings, bounds, time_us);
    double limit = rise > 0 ? rise / speed : 0;
    /* Left alone, the same curve gives the same bits at every frame rate. */
    if (speed == belief->speed_per_s && limit == belief->limit)
        return false;
    belief->speed_per_s = speed;
    belief->limit = limit;
    belief_restart(belief, confidence, time_us);
    return true;
}

/* The confidences at which the state's rules could next hold; -1 for none. */
struct thresholds {
    double above, below;
};

static struct thresholds thresholds_of(const struct belief *belief,
                                       const struct belief_settings *settings, bool contact)
{
    double release = settings->release_ratio;
    switch (belief->state) {
    case STATE_UNDETECTED:
        return (struct thresholds){settings->suspect, contact ? -1 : FADED};
    case STATE_SUSPECTED:
        return (struct thresholds){belief->target != 0 ? settings->detect : -1,
                                   release * settings->suspect};
    case STATE_DETECTED:
        return (struct thresholds){settings->track, release * settings->detect};
    case STATE_TRACKED:
        return (struct thresholds){-1, release * settings->track};
    case STATE_LOST:
        return (struct thresholds){contact ? settings->detect : -1,
                                   contact ? -1 : settings->suspect};
    default:
        return (struct thresholds){contact ? settings->suspect : -1,
                                   contact ? -1 : settings->expire};
    }
}

static int64_t later_by(int64_t time_us, double seconds)
{
    return seconds < 1e11 ? time_us + (int64_t)(seconds * 1e6) : NEVER_US;
}

static int64_t crossing_us(const struct belief *belief, double threshold, double confidence,
                           int64_t time_us, bool roughly)
{
    if (roughly) {
        /* The curve only flattens, so its present slope gets there first. */
        double soonest_s =
            0.99 * (threshold - confidence) / (belief->speed_per_s * (belief->limit - confidence));
        if (soonest_s > ROUGH_WAKE_LEAST_S)
            return later_by(time_us, soonest_s);
    }
    double ratio = (belief->limit - belief->start) / (belief->limit - threshold);
    double seconds = exact_log(clamp(ratio, 1, 1e300)) / belief->speed_per_s;
    int64_t at_us = later_by(belief->start_us + 1, seconds);
    /* Rounding can leave a nearly flat curve just short: step on, twice as far each time. */
    return at_us > time_us ? at_us : time_us + (time_us - at_us) + 1;
}

static void keep_sooner(int64_t *wake_us, int64_t candidate_us, int64_t time_us)
{
    if (candidate_us > time_us && candidate_us < *wake_us)
        *wake_us = candidate_us;
}

int64_t belief_next_wake_us(const struct belief *belief, const struct belief_settings *settings,
                            const struct bounds *bounds, double confidence, int64_t time_us,
                            bool roughly)
{
    int64_t wake_us = bounds->until_us;
    if (!belief->active)
        keep_sooner(&wake_us, belief->contact_us, time_us);
    if (!belief->precise)
        keep_sooner(&wake_us, belief->precise_us, time_us);
    if (belief->state == STATE_DETECTED)
        keep_sooner(&wake_us, belief->entered_us + settings->track_after_us, time_us);
    if (belief->state == STATE_LOST)
        keep_sooner(&wake_us, belief->entered_us + settings->min_lost_us, time_us);
    if (belief->speed_per_s == 0)
        return wake_us;
    struct thresholds next =
        thresholds_of(belief, settings, belief_has_contact(belief, bounds, time_us));
    bool rises =
        confidence < next.above && belief->limit > next.above && bounds->ceiling >= next.above;
    bool falls = confidence > next.below && belief->limit < next.below &&
                 lesser(bounds->floor, bounds->ceiling) <= next.below;
    if (rises || falls)
        keep_sooner(
            &wake_us,
            crossing_us(belief, rises ? next.above : next.below, confidence, time_us, roughly),
            time_us);
    return wake_us;
}
