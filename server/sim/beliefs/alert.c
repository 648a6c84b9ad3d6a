/* Raises clue events and the level of alert, from what a mind believes.
 *
 * The level decays smoothly, but a belief's curve needs a constant rate. So the gain that follows
 * from the level moves in steps, at times that are fixed by the last raise. */
#include "sim/beliefs/mind.h"
#include "sim/world/verb.h"

#define CALM_LEVEL 0.1
#define NEGLIGIBLE_LEVEL 0.005
#define STEPS_PER_HALF_LIFE 32 /* each changes the level by 2% */

static const struct setting rows[] = {
    SETTING(struct alert_settings, half_life_s, NUMBER, 0, 0, SECONDS_LIMIT,
            "How long its level of alert takes to halve; 0 is no alert."),
    SETTING(struct alert_settings, gain, NUMBER, 1, 0, 100,
            "Every gain is multiplied by 1 + this x the level."),
};

const struct settings_table alert_table = SETTINGS_TABLE("alert", struct alert_settings, rows);

double alert_level(const struct alert *alert, int64_t time_us)
{
    if (alert->level == 0 || alert->settings->half_life_s == 0)
        return 0;
    double halvings = (double)(time_us - alert->raised_us) * 1e-6 / alert->settings->half_life_s;
    return alert->is_held ? 1 : alert->level * exact_exp(-LN_2 * lesser(halvings, 1000));
}

static size_t clue_index(const struct alert *alert, uint32_t target)
{
    size_t low = 0, high = alert->clues.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (alert->clues.items[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool alert_knows_clue(const struct alert *alert, uint32_t target, uint64_t serial)
{
    size_t index = clue_index(alert, target);
    return index < alert->clues.count && alert->clues.items[index].serial == serial;
}

void alert_note_clue(struct alert *alert, uint32_t target, uint64_t serial)
{
    size_t index = clue_index(alert, target);
    if (index < alert->clues.count && alert->clues.items[index].target == target)
        array_remove(&alert->clues, index);
    if (serial != 0)
        *array_insert(&alert->clues, index) = (struct known_clue){target, serial};
}

static void tell_level(const struct mind *mind, uint64_t cause, double level, int64_t time_us,
                       struct event_outbox *outbox)
{
    struct event event = {.kind = EVENT_ALERT,
                          .time_us = time_us,
                          .observer = mind->id,
                          .target = cause,
                          .value = level};
    outbox_offer(outbox, &event, (struct event_scope){mind->slot, NOBODY});
}

void mind_raise_alert(struct mind *mind, uint64_t cause, double level, int64_t time_us,
                      struct event_outbox *outbox)
{
    struct alert *alert = &mind->alert;
    if (alert->settings->half_life_s == 0 || level <= alert_level(alert, time_us))
        return;
    alert->level = level;
    alert->raised_us = time_us;
    alert->is_high |= level >= CALM_LEVEL;
    alert->due_us = 0;
    tell_level(mind, cause, level, time_us, outbox);
}

void mind_learn_clue(struct mind *mind, size_t index, uint64_t teller, int64_t time_us,
                     struct event_outbox *outbox)
{
    const struct belief *belief = &mind->beliefs.items[index];
    alert_note_clue(&mind->alert, mind->keys.items[index].target, belief->clue.serial);
    struct event event = belief_event(mind, index, EVENT_CLUE, belief->clue.value, time_us);
    event.emitter = teller;
    outbox_offer(outbox, &event, belief_scope(mind, index, 0));
    mind_raise_alert(mind, belief->target, belief->clue.value, time_us, outbox);
}

/* Acts on each belief that is detected or tracked. Returns whether one of them is hostile. */
static bool heed_detections(struct mind *mind, int64_t time_us, struct event_outbox *outbox)
{
    bool any_hostile = false;
    for (size_t i = 0; i < mind->beliefs.count; i++) {
        struct belief *belief = &mind->beliefs.items[i];
        if (belief->state != STATE_DETECTED && belief->state != STATE_TRACKED)
            continue;
        if (belief_is_hostile(belief)) {
            mind_raise_alert(mind, belief->target, 1, time_us, outbox);
            any_hostile = true;
        } else if (belief->clue.value > 0 &&
                   !alert_knows_clue(&mind->alert, mind->keys.items[i].target,
                                     belief->clue.serial)) {
            mind_learn_clue(mind, i, 0, time_us, outbox);
            belief->reports_now = mind->report_interval_us >= 0;
            mind->reports_now |= belief->reports_now;
        }
    }
    return any_hostile;
}

/* Returns the level at the start of the present step, and schedules the next step. */
static double step_level(struct alert *alert, int64_t time_us)
{
    alert->due_us = NEVER_US;
    if (alert->level == 0 || alert->is_held)
        return alert->level;
    int64_t step_us = 1 + (int64_t)(alert->settings->half_life_s * 1e6 / STEPS_PER_HALF_LIFE);
    int64_t start_us = time_us - (time_us - alert->raised_us) % step_us;
    double level = alert_level(alert, start_us);
    if (level < NEGLIGIBLE_LEVEL)
        return alert->level = 0;
    /* In the step that crosses CALM_LEVEL, it looks in every frame. */
    bool calms = alert->is_high && alert_level(alert, start_us + step_us) < CALM_LEVEL;
    alert->due_us = calms ? time_us : start_us + step_us;
    return level;
}

void mind_update_alert(struct mind *mind, int64_t time_us, struct event_outbox *outbox)
{
    struct alert *alert = &mind->alert;
    bool is_held = heed_detections(mind, time_us, outbox) && alert->settings->half_life_s > 0;
    if (alert->is_held && !is_held)
        alert->raised_us = time_us;
    alert->is_held = is_held;
    if (alert->is_high && alert_level(alert, time_us) < CALM_LEVEL) {
        alert->is_high = false;
        tell_level(mind, 0, alert_level(alert, time_us), time_us, outbox);
    }
    double extra_gain = alert->settings->gain * step_level(alert, time_us);
    if (extra_gain == alert->extra_gain)
        return;
    alert->extra_gain = extra_gain;
    for (size_t i = 0; i < mind->beliefs.count; i++)
        if (mind->beliefs.items[i].active)
            mind_wake_belief(mind, i, time_us);
    mind_advance(mind, time_us, outbox);
}
