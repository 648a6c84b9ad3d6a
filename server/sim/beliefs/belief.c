#include "sim/beliefs/belief.h"

#define FADED 0.001
#define NOT_ABOVE 2
#define NOT_BELOW (-1)

static bool has_precise_contact(const struct belief *belief, int64_t time_us)
{
    return belief->precise || time_us < belief->precise_us;
}

/* The table of rules in docs/model.md, in its order. */
enum state belief_next_state(const struct belief *belief, const struct belief_settings *settings,
                             const struct confidence_bounds *bounds, double confidence,
                             int64_t time_us)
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
            return belief->was_tracked ? STATE_LOST : STATE_SUSPECTED;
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

bool belief_has_faded(const struct belief *belief, const struct confidence_bounds *bounds,
                      double confidence, int64_t time_us)
{
    return belief->state == STATE_UNDETECTED && confidence <= FADED && !bounds->any &&
           !belief_has_contact(belief, bounds, time_us);
}

static double leak_per_s(const struct belief_settings *settings, enum state state,
                         enum contact_kind contact)
{
    if ((state == STATE_DETECTED || state == STATE_TRACKED) && contact == CONTACT_PRECISE)
        return 0;
    if (contact != CONTACT_NONE)
        return settings->leak_per_s;
    return LN_2 / (state == STATE_LOST         ? settings->lost_half_life_s
                   : state == STATE_REMEMBERED ? settings->remembered_half_life_s
                                               : settings->suspected_half_life_s);
}

struct belief_dynamics belief_dynamics_for(const struct belief_settings *settings, enum state state,
                                           enum contact_kind contact)
{
    double leak = leak_per_s(settings, state, contact), release = settings->release_ratio;
    double again = settings->reacquire_gain;
    switch (state) {
    case STATE_UNDETECTED:
        return (struct belief_dynamics){1, leak, settings->suspect, contact ? NOT_BELOW : FADED};
    case STATE_SUSPECTED:
        return (struct belief_dynamics){1, leak, settings->detect, release * settings->suspect};
    case STATE_DETECTED:
        return (struct belief_dynamics){1, leak, settings->track, release * settings->detect};
    case STATE_TRACKED:
        return (struct belief_dynamics){1, leak, NOT_ABOVE, release * settings->track};
    case STATE_LOST:
        return contact ? (struct belief_dynamics){again, leak, settings->detect, NOT_BELOW}
                       : (struct belief_dynamics){again, leak, NOT_ABOVE, settings->suspect};
    default:
        return contact ? (struct belief_dynamics){again, leak, settings->suspect, NOT_BELOW}
                       : (struct belief_dynamics){again, leak, NOT_ABOVE, settings->expire};
    }
}

static const struct belief_dynamics *dynamics_of(const struct belief *belief,
                                                 const struct belief_settings *settings,
                                                 const struct confidence_bounds *bounds,
                                                 int64_t time_us)
{
    enum contact_kind contact = has_precise_contact(belief, time_us)          ? CONTACT_PRECISE
                                : belief_has_contact(belief, bounds, time_us) ? CONTACT_ROUGH
                                                                              : CONTACT_NONE;
    return &settings->dynamics[belief->state][contact];
}

static inline bool set_curve(struct belief *belief, const struct belief_dynamics *dynamics,
                             double confidence, int64_t time_us)
{
    double rise = belief->rate * dynamics->gain * (1 + belief->extra_gain);
    double speed = rise + dynamics->leak_per_s, limit = rise > 0 ? rise / speed : 0;
    if (belief->cap > 0 && confidence > belief->cap) {
        speed = dynamics->leak_per_s;
        limit = 0;
    } else if (belief->cap > 0 && confidence == belief->cap && limit > confidence) {
        speed = 0;
        limit = confidence;
    }
    /* An unchanged curve is not restarted, so that it gives the same bits at every frame rate. */
    if (speed == belief->speed_per_s && limit == belief->limit)
        return false;
    belief->speed_per_s = speed;
    belief->limit = limit;
    belief_restart(belief, confidence, time_us);
    return true;
}

bool belief_update_curve(struct belief *belief, const struct belief_settings *settings,
                         const struct confidence_bounds *bounds, double confidence, int64_t time_us)
{
    return set_curve(belief, dynamics_of(belief, settings, bounds, time_us), confidence, time_us);
}

static int64_t crossing_us(const struct belief *belief, double threshold, double confidence,
                           int64_t time_us, bool roughly)
{
    if (roughly) {
        /* The curve only flattens, so its tangent reaches the threshold no later than it does. */
        double soonest_s =
            0.99 * (threshold - confidence) / (belief->speed_per_s * (belief->limit - confidence));
        if (soonest_s > ROUGH_WAKE_LEAST_S)
            return later_by(time_us, soonest_s);
    }
    double ratio = (belief->limit - belief->start) / (belief->limit - threshold);
    double seconds = exact_log(clamp(ratio, 1, 1e300)) / belief->speed_per_s;
    int64_t at_us = later_by(belief->start_us + 1, seconds);
    /* Rounding can leave a nearly flat curve just short of the threshold at the solved time. Each
     * retry then waits twice as long as the last. */
    return at_us > time_us ? at_us : time_us + (time_us - at_us) + 1;
}

static void keep_sooner(int64_t *wake_us, int64_t candidate_us, int64_t time_us)
{
    if (candidate_us > time_us && candidate_us < *wake_us)
        *wake_us = candidate_us;
}

__attribute__((always_inline)) static inline int64_t
next_wake_us(const struct belief *belief, const struct belief_settings *settings,
             const struct belief_dynamics *dynamics, const struct confidence_bounds *bounds,
             double confidence, int64_t time_us, bool roughly)
{
    int64_t wake_us = bounds->until_us;
    if (belief->state == STATE_DETECTED)
        keep_sooner(&wake_us, belief->entered_us + settings->track_after_us, time_us);
    if (belief->state == STATE_LOST)
        keep_sooner(&wake_us, belief->entered_us + settings->min_lost_us, time_us);
    double above = dynamics->above, below = dynamics->below;
    bool rises = confidence < above && belief->limit > above && bounds->ceiling >= above;
    bool falls = belief->limit < below && confidence > below &&
                 lesser(bounds->floor, bounds->ceiling) <= below;
    if ((rises || falls) && belief->speed_per_s > 0)
        keep_sooner(&wake_us,
                    crossing_us(belief, rises ? above : below, confidence, time_us, roughly),
                    time_us);
    return wake_us;
}

int64_t belief_next_wake_us(const struct belief *belief, const struct belief_settings *settings,
                            const struct confidence_bounds *bounds, double confidence,
                            int64_t time_us, bool roughly)
{
    struct belief_dynamics dynamics = *dynamics_of(belief, settings, bounds, time_us);
    if (belief->target == 0 && belief->state == STATE_SUSPECTED)
        dynamics.above = NOT_ABOVE;
    int64_t wake_us =
        next_wake_us(belief, settings, &dynamics, bounds, confidence, time_us, roughly);
    double cap = belief->cap;
    if (cap > 0 && belief->speed_per_s > 0 && (confidence - cap) * (belief->limit - cap) < 0 &&
        bounds->floor < cap && cap < bounds->ceiling)
        keep_sooner(&wake_us, crossing_us(belief, cap, confidence, time_us, false), time_us);
    if (!belief->active)
        keep_sooner(&wake_us, belief->contact_us, time_us);
    if (!belief->precise)
        keep_sooner(&wake_us, belief->precise_us, time_us);
    return wake_us;
}

bool belief_update_rate(struct belief *belief, const struct belief_settings *settings,
                        int64_t time_us, int64_t *wake_us)
{
    const struct belief_dynamics *dynamics = &settings->dynamics[belief->state][CONTACT_PRECISE];
    double confidence = belief_confidence(belief, &NO_BOUNDS, time_us);
    if (!(confidence < dynamics->above && confidence > dynamics->below))
        return false;
    if (set_curve(belief, dynamics, confidence, time_us))
        *wake_us = next_wake_us(belief, settings, dynamics, &NO_BOUNDS, confidence, time_us, true);
    return true;
}

double belief_harm(const struct belief *belief, int64_t time_us)
{
    if (belief->harm == 0)
        return 0;
    return belief->harm * exact_exp((double)(belief->harm_us - time_us) * 1e-6 * HARM_DECAY_PER_S);
}
